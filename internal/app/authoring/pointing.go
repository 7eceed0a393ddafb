package authoring

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Choice is what a person has pointed at: a list, or else single values.
type Choice struct {
	URL    string  `json:"url,omitempty"`
	List   *List   `json:"list,omitempty"`
	Values []Value `json:"values,omitempty"`
}

// Pointed is a page's answer to a person who points at it. See inject/inspect/pointing.js.
type Pointed struct {
	Choice
	Title string `json:"title,omitempty"`
	// Count is how many records the page shows of the choice, and Rows has the first of them.
	Count     int        `json:"count"`
	Rows      [][]string `json:"rows,omitempty"`
	PagerText string     `json:"pagerText,omitempty"`
	// Note names the reason why nothing was picked. Frame is then the address of the frame that was in the way, if one was.
	Note  string `json:"note,omitempty"`
	Frame string `json:"frame,omitempty"`
	// Aimed is the text that the arrow keys have reached.
	Aimed string        `json:"aimed,omitempty"`
	Parts []AddressPart `json:"parts,omitempty"`
	// LaterPage says that the address looks like that of a list's second page or a later one.
	LaterPage bool `json:"laterPage,omitempty"`
}

var laterPage = regexp.MustCompile(`(?i)[?&/](p|pg|paged?|page_?(no|num|number|index)|offset|ofs|start)[=/]([2-9]|[1-9]\d{1,3})($|[&/#])`)

// ReadPointed reads a page's answer, and adds the parts of its address.
func ReadPointed(answer json.RawMessage) *Pointed {
	var p Pointed
	if json.Unmarshal(answer, &p) != nil {
		return &Pointed{Note: "no-answer"}
	}
	p.Parts, p.LaterPage = AddressParts(p.URL), laterPage.MatchString(p.URL)
	return &p
}

// PointedScript asks for the script of a choice.
type PointedScript struct {
	Choice
	Name, Profile string
	// OnePage leaves a list's other pages out.
	OnePage bool
	// Part and Field are those of a [ValuesPlan].
	Part  int
	Field string
}

// WritePointed writes the script for what a person has pointed at, and tries it.
func (m *Manager) WritePointed(ctx context.Context, s PointedScript) (Written, error) {
	const fileName = "from-a-page.user.js"
	if s.List == nil && len(s.Values) == 0 {
		return Written{}, refusal.New("nothing is picked yet: open a page, and point at a list or at single values")
	}
	if s.List == nil {
		plan := ValuesPlan{Name: s.Name, URL: s.URL, Part: s.Part, Field: s.Field}
		for _, value := range s.Values {
			value.Name = strings.TrimSpace(value.Name)
			plan.Values = append(plan.Values, value)
		}
		return m.WriteValues(ctx, plan, s.Profile, fileName)
	}
	list := *s.List
	list.Columns = nil
	for _, column := range s.List.Columns {
		if column.Name = strings.TrimSpace(column.Name); column.Heading != nil && *column.Heading == column.Name {
			column.Heading = nil
		}
		list.Columns = append(list.Columns, column)
	}
	if s.OnePage {
		list.Pager = &Pager{Kind: PagerNone}
	}
	return m.Write(ctx, Plan{Name: s.Name, URL: s.URL, List: list}, s.Profile, fileName, runner.Watcher{})
}
