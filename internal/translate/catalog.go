package translate

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

//go:embed catalog/*.yaml
var files embed.FS

type section string

const (
	messages   section = "m"
	complaints section = "c"
	terms      section = "t"
)

type catalogFile struct {
	Messages, Complaints, Terms map[string]string
	Unchanged                   []string
}

func (f catalogFile) sections() map[section]map[string]string {
	return map[section]map[string]string{messages: f.Messages, complaints: f.Complaints, terms: f.Terms}
}

type entry struct {
	english, chinese string
	prefix           string // the English before the first argument
	arguments        []argument
}

type argument struct {
	verb    byte
	until   string  // the English between it and the next
	section section // where to look it up; "" for data

	required, oneWord, omitted bool
}

var (
	verbs        = lazyRegexp(`%(?:\[\d\])?(?:\.\d+)?[sdqvwxf]`)
	placeholders = lazyRegexp(`\{([1-9])(?:([mct])(!?)|([w-]))?\}`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// catalog holds each section's entries, the most specific first.
var catalog = sync.OnceValue(func() map[section][]entry {
	all := map[section][]entry{}
	for _, file := range readFiles() {
		for s, pairs := range file.sections() {
			for english, chinese := range pairs {
				all[s] = append(all[s], newEntry(english, chinese))
			}
		}
	}
	for _, entries := range all {
		slices.SortFunc(entries, func(a, b entry) int {
			return cmp.Or(b.specificity()-a.specificity(), strings.Compare(a.english, b.english))
		})
	}
	return all
})

// readFiles panics on a broken file, which is embedded and so fails every test.
func readFiles() map[string]catalogFile {
	all := map[string]catalogFile{}
	names, _ := files.ReadDir("catalog")
	for _, name := range names {
		content, _ := files.ReadFile("catalog/" + name.Name())
		var file catalogFile
		if err := yaml.Unmarshal(content, &file); err != nil {
			panic(fmt.Sprintf("%s: %v", name.Name(), err))
		}
		all[name.Name()] = file
	}
	return all
}

func newEntry(english, chinese string) entry {
	literals := verbs().Split(english, -1)
	e := entry{english: english, chinese: chinese, prefix: literals[0]}
	for i, verb := range verbs().FindAllString(english, -1) {
		e.arguments = append(e.arguments, argument{verb: verb[len(verb)-1], until: literals[i+1]})
	}
	for _, found := range placeholders().FindAllStringSubmatch(chinese, -1) {
		i := int(found[1][0] - '1')
		if i >= len(e.arguments) {
			panic(fmt.Sprintf("%q has no argument %s", english, found[0]))
		}
		a := &e.arguments[i]
		a.section, a.required, a.oneWord, a.omitted = section(found[2]), found[3] == "!", found[4] == "w", found[4] == "-"
	}
	return e
}

// specificity is the length of the fixed text. An entry that begins with an argument comes after
// all that do not, since that argument would swallow a prefix such as "row 3: ".
func (e entry) specificity() int {
	n := len(e.prefix)
	if n > 0 {
		n += 1000
	}
	for _, a := range e.arguments {
		n += len(a.until)
	}
	return n
}

func (e entry) render(values []string) string {
	var b strings.Builder
	done := 0
	for _, at := range placeholders().FindAllStringIndex(e.chinese, -1) {
		writeSpaced(&b, e.chinese[done:at[0]])
		writeSpaced(&b, values[e.chinese[at[0]+1]-'1'])
		done = at[1]
	}
	writeSpaced(&b, e.chinese[done:])
	return b.String()
}

// writeSpaced appends text, after a space if Chinese would touch Latin text.
func writeSpaced(b *strings.Builder, text string) {
	last, _ := utf8.DecodeLastRuneInString(b.String())
	first, _ := utf8.DecodeRuneInString(text)
	latin := func(r rune) bool { return r > ' ' && r < utf8.RuneSelf }
	if unicode.Is(unicode.Han, last) && latin(first) || latin(last) && unicode.Is(unicode.Han, first) {
		b.WriteByte(' ')
	}
	b.WriteString(text)
}
