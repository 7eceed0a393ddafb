package script

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

// File systems take names of 255 bytes. The rest is room for a number.
const (
	maxStemSize      = 200
	maxExtensionSize = 20
)

// A File is one of a task's files.
type File struct {
	// Name is one path element, valid on Linux, macOS and Windows, and unique in its [Result].
	Name    string
	Format  string // as the script gave it, such as markdown
	Content []byte
}

// AddFile appends f under a safe name that no other file has, in any letter case.
func (r *Result) AddFile(f File) {
	names := fileNames{}
	for _, other := range r.Files {
		names[foldName(other.Name)] = 1
	}
	f.Name = names.claim(f.Name)
	r.Files = append(r.Files, f)
}

// fileNames holds each name that is taken, folded, with the last number tried for it.
type fileNames map[string]int

// claim returns wanted made safe, with a number if it is taken: "a.txt", then "a (2).txt".
func (taken fileNames) claim(wanted string) string {
	stem, extension := safeName(wanted)
	name := stem + extension
	for key := foldName(name); taken[foldName(name)] > 0; {
		taken[key]++
		name = fmt.Sprintf("%s (%d)%s", stem, taken[key], extension)
	}
	taken[foldName(name)] = 1
	return name
}

// foldName makes equal the names that Windows or macOS takes for the same file.
func foldName(name string) string {
	return norm.NFC.String(strings.ToLower(strings.ToUpper(name)))
}

// windowsDevice finds the names that open a device, whatever extension they have.
var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

func safeName(wanted string) (stem, extension string) {
	var elements []string
	for element := range strings.FieldsFuncSeq(wanted, func(r rune) bool { return r == '/' || r == '\\' }) {
		if strings.Trim(element, ". ") != "" {
			elements = append(elements, element)
		}
	}
	name := strings.Map(func(r rune) rune {
		// A change of writing direction can disguise the extension.
		if strings.ContainsRune(`<>:"|?*`, r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '_'
		}
		return r
	}, strings.Join(elements, "_"))
	name = strings.TrimRight(strings.TrimLeft(name, " "), ". ")

	if extension = path.Ext(name); len(extension) > maxExtensionSize || extension == name {
		extension = ""
	}
	stem = strings.TrimSuffix(name, extension)
	if len(stem) > maxStemSize {
		stem = strings.TrimRight(clip.Prefix(stem, maxStemSize), ". ")
	}
	if windowsDevice.MatchString(stem) {
		stem = "_" + stem
	}
	return cmp.Or(stem, "file"), extension
}
