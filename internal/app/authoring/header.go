package authoring

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// header is the metadata of a written script, which has one tool and changes nothing.
type header struct {
	// verb begins the tool's name.
	name, verb, description string
	sites                   []string
	entry                   string
	// input and output are the tool's schemas.
	input, output string
}

const headerTemplate = `// ==UserScript==
// @name         %s
// @namespace    local
// @version      0.1.0
// @description  %s
%s// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url %s
// @sellerfeeds-tool {"name":"%s","title":%s,"description":"%[2]s. Changes nothing.","inputSchema":%[7]s,"outputSchema":%[8]s}
// ==/UserScript==
`

func (h header) String() string {
	name := cmp.Or(strings.Join(strings.Fields(strings.ToValidUTF8(h.name, "\uFFFD")), " "), h.sites[0])
	return fmt.Sprintf(headerTemplate, name, h.description, matchLines(h.sites), h.entry, ToolName(h.verb, name), plainjson.Quote(name), h.input, h.output)
}

// recordSchema keeps the columns' order, which is that of an export.
func recordSchema(columns []Column) string {
	properties := make([]string, len(columns))
	for i, column := range columns {
		properties[i] = fmt.Sprintf(`%[1]s:{"title":%[1]s,"type":["string","null"]}`, plainjson.Quote(column.Name))
	}
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`
}

// literalAddress keeps an address's braces from being read as a placeholder.
var literalAddress = strings.NewReplacer("{", "%7B", "}", "%7D").Replace

var asciiWord = regexp.MustCompile(`[a-z0-9]{1,20}`)

// ToolName differs from script to script, since MCP publishes neither of two tools with one name.
func ToolName(verb, scriptName string) string {
	words := asciiWord.FindAllString(strings.ToLower(scriptName), 5)
	if len(words) == 0 { // as in a Chinese name
		return fmt.Sprintf("%s_%.3x", verb, sha256.Sum256([]byte(scriptName)))
	}
	return verb + "_" + strings.Join(words, "_")
}
