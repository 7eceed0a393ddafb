package console

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/feedwright/feedwright/script"
)

// labels translates the titles, descriptions and choices of a script's tools and templates. A script gives them
// in metadata lines such as
//
//	// @labels:zh-CN {"Keyword":"关键词"}
//
// They are outside the schemas, so that the extension and MCP clients meet no unknown keyword.
type labels map[string]string

var labelsLine = regexp.MustCompile(`(?m)^\s*//\s*@labels:(\S+)[ \t]+(.*)$`)

func labelsOf(source, locale string) labels {
	header, _, _ := strings.Cut(source, "==/UserScript==")
	found := labels{}
	for _, line := range labelsLine.FindAllStringSubmatch(header, -1) {
		if strings.EqualFold(line[1], locale) {
			_ = json.Unmarshal([]byte(line[2]), &found) // the texts of a faulty line stay as the script wrote them
		}
	}
	return found
}

// Of returns the translation of text, or else text.
func (l labels) Of(text string) string { return cmp.Or(l[text], text) }

// Heading is what a sheet's header can call the field. A sheet is read without the
// translations, so a translated title follows the name, as a remark in brackets.
func (l labels) Heading(f script.Field) string {
	if translated := l[f.Title]; translated != "" {
		return f.Name + " (" + translated + ")"
	}
	return cmp.Or(f.Title, f.Name)
}
