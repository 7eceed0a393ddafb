// Package translate puts Feedwright's English messages into Simplified Chinese. It works from the
// finished text, since a message is often stored by one process and shown later by another.
//
// # Adding a translation
//
// The tests list each message of the source that has none. Add it to its package's file in catalog/.
// The key is one line of the format, as the source has it; a value that is joined on with +, or
// written as ${…} in JavaScript, is %s:
//
//	messages:
//	  'cannot download %s: %w':
//	    '无法下载{1}：{2m}'
//
// A file has up to four sections. Only messages are matched on their own; the next two are too
// short to be told from a script's words, and are matched only where an argument asks for them.
//
//	messages    whole sentences
//	complaints  what is said of a field, without its name: "must be at least %s"
//	terms       other parts of sentences: "the entry page"
//	unchanged   a list of texts that need no entry: wrappers, internal errors, pieces of other entries
//
// In the Chinese, {1} stands for the key's first verb, and a letter says what that argument is:
//
//	{1}               data, never altered
//	{1w}              data of one word, so that a short key does not match a script's sentence
//	{1m}, {1c}, {1t}  a message, complaint or term, translated if it is known
//	{1m!}, and so on  the same, but the entry matches only if it is known
//	{1-}              left out
//
// Write no spaces around an argument: one is added where Chinese meets Latin text.
// Sentences that the source builds from pieces are in assembled.yaml, and those of
// dependencies and the system in foreign.yaml.
package translate

import "strings"

const (
	// maxWork bounds, in bytes looked at, what one call spends on matching. The rest stays English.
	maxWork = 2 << 20
	// stepCost is what even an empty text costs to look at.
	stepCost = 32
	maxDepth = 64
	// maxClauses is how many parts of a list one message may span, with semicolons of its own.
	maxClauses = 12
	separator  = "; "
)

// Chinese returns message in Simplified Chinese. What it does not know (a script's own words, the system's) stays as it is.
func Chinese(message string) string {
	t := newTranslator()
	var b strings.Builder
	for line := range strings.Lines(message) {
		before, text, after := trim(line)
		b.WriteString(before)
		b.WriteString(t.list(text))
		b.WriteString(after)
	}
	return b.String()
}

func trim(line string) (before, text, after string) {
	const blank = " \r\n"
	rest := strings.TrimLeft(line, blank)
	text = strings.TrimRight(rest, blank)
	return line[:len(line)-len(rest)], text, rest[len(text):]
}

type question struct {
	section section
	text    string
}

type translator struct {
	catalog     map[section][]entry
	answers     map[question]string
	work, depth int
}

func newTranslator() *translator {
	return &translator{catalog: catalog(), answers: map[question]string{}}
}

// afford charges for a look at text, and reports whether there is work left.
func (t *translator) afford(text string) bool {
	t.work += stepCost + len(text)
	return t.work <= maxWork
}

// list translates a message, or several that are joined by semicolons.
func (t *translator) list(text string) string {
	if chinese := t.find(messages, text); chinese != "" {
		return chinese
	}
	if !t.afford(text) {
		return text
	}
	var b strings.Builder
	joint := ""
	for clauses := strings.Split(text, separator); len(clauses) > 0; {
		chinese, used := t.firstMessage(clauses)
		if chinese == "" {
			if joint != "" {
				joint = separator // it may be part of a script's own text
			}
			b.WriteString(joint + clauses[0])
			joint = separator
		} else {
			b.WriteString(joint + chinese)
			joint = "；"
		}
		clauses = clauses[used:]
	}
	return b.String()
}

func (t *translator) firstMessage(clauses []string) (chinese string, used int) {
	for n := 1; n <= min(len(clauses), maxClauses) && t.work <= maxWork; n++ {
		if chinese := t.find(messages, strings.Join(clauses[:n], separator)); chinese != "" {
			return chinese, n
		}
	}
	return "", 1
}

// find translates text by the first entry that matches all of it. It returns "" if none does.
func (t *translator) find(s section, text string) string {
	if t.depth == maxDepth || !t.afford(text) {
		return ""
	}
	asked := question{s, text}
	if chinese, ok := t.answers[asked]; ok {
		return chinese
	}
	t.depth++
	defer func() { t.depth-- }()
	t.answers[asked] = ""
	for _, e := range t.catalog[s] {
		if values, ok := t.match(e, text); ok {
			chinese := e.render(t.translateArguments(e, values))
			t.answers[asked] = chinese
			return chinese
		}
	}
	return ""
}

func (t *translator) translateArguments(e entry, values []string) []string {
	for i, a := range e.arguments {
		switch {
		case a.section == messages:
			values[i] = t.list(values[i])
		case a.section != "":
			if chinese := t.find(a.section, values[i]); chinese != "" {
				values[i] = chinese
			}
		case a.omitted:
			values[i] = ""
		}
	}
	return values
}
