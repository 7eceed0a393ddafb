package authoring

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
)

// Value is a single value of a detail page. See inject/collect/values.js.
type Value struct {
	Name string `json:"name"`
	// Label is the text beside the value. It is looked for in the page, or in what Within matches.
	Label  string `json:"label,omitempty"`
	Within string `json:"within,omitempty"`
	// Up counts the elements around the label's text that the value is outside of. InLabel means that one text has both.
	Up      int  `json:"up,omitempty"`
	InLabel bool `json:"inLabel,omitempty"`
	// Selector leads to the value from the element after the label, or else from the page.
	Selector  string `json:"selector,omitempty"`
	Attribute string `json:"attribute,omitempty"`
}

// ValuesPlan is what a script that reads a detail page is written from.
type ValuesPlan struct {
	Name, URL string
	Values    []Value
	// Part, if not zero, says which of the URL's [AddressParts] the input gives, counting from 1. Field is its name there.
	Part  int
	Field string
}

const valuesTemplate = `%s
// When the site changes, these are what you edit.
const VALUES = [
%s];

SellerFeeds.onTask(() => waitForValues(VALUES));

// The rest is the same for every page of this kind.

%s
`

// Script writes the script. Like that of a list, it uses nothing but SellerFeeds.
func (p ValuesPlan) Script() ([]byte, error) {
	page, err := ParseAddress(p.URL)
	if err != nil {
		return nil, err
	}
	part, err := p.part()
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(p.Values))
	var lines strings.Builder
	for i, v := range p.Values {
		columns[i].Name = v.Name
		all := []member{{"name", v.Name}, {"label", v.Label}, {"within", v.Within}, {"inLabel", v.InLabel}, {"selector", v.Selector}, {"attribute", v.Attribute}}
		if v.Up > 0 {
			all = append(all, member{"up", v.Up})
		}
		fmt.Fprintf(&lines, "  { %s },\n", strings.Join(members(all...), ", "))
	}
	if err := checkColumns(columns); err != nil {
		return nil, err
	}
	href := page.Href(false)
	entry := literalAddress(href)
	if part != nil {
		entry = literalAddress(href[:part.start]) + "{input." + p.Field + "}" + literalAddress(href[part.end:])
	}
	return fmt.Appendf(nil, valuesTemplate, header{
		name: cmp.Or(p.Name, page.Host()), verb: "read", description: "Reads values from a page", sites: []string{SiteOf(page)}, entry: entry,
		input: p.inputSchema(part), output: recordSchema(columns),
	}, lines.String(), inject.CollectorParts("wait-values", "values", "read", "login")), nil
}

func (p ValuesPlan) inputSchema(part *AddressPart) string {
	if part == nil {
		return `{"type":"object","properties":{},"additionalProperties":false}`
	}
	return fmt.Sprintf(`{"type":"object","properties":{%[1]s:{"type":"string","minLength":1,"description":%[2]s}},"required":[%[1]s],"additionalProperties":false}`,
		plainjson.Quote(p.Field), plainjson.Quote("A part of the page's address, such as "+part.Text))
}

// WriteValues writes a plan's script, and runs it on the page that it was made from.
func (m *Manager) WriteValues(ctx context.Context, plan ValuesPlan, profile, fileName string) (Written, error) {
	source, err := plan.Script()
	if err != nil {
		return Written{}, err
	}
	program, err := m.program(ctx, source, fileName)
	if err != nil {
		return Written{}, err
	}
	input := json.RawMessage("{}")
	if part, _ := plan.part(); part != nil { // Script has checked it
		input = fmt.Appendf(nil, "{%s:%s}", plainjson.Quote(plan.Field), plainjson.Quote(part.Text))
	}
	report, err := m.runner.Run(ctx, runner.Request{Program: program, Source: task.Manual, Params: task.Params{Profile: profile, Input: input}}, runner.Watcher{})
	return Written{source, report}, err
}
