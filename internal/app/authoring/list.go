package authoring

import (
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// List is a page's run of records, with all that it takes to read them again. See inject/inspect/lists.js.
// In its selectors, ">>" leads into an element's shadow root or frame.
type List struct {
	// Selector matches the records, and Headings the header's rows if they are a table's.
	Selector string `json:"selector"`
	Headings string `json:"headings,omitempty"`
	// Count is how many records the page shows.
	Count   int      `json:"count"`
	Columns []Column `json:"columns"`
	// Pager is nil if no control leads to more records.
	Pager *Pager `json:"pager,omitempty"`
	// Total matches the text that counts the records of all pages.
	Total string `json:"total,omitempty"`
	// Virtual matches the box that scrolls, if only the records in view are drawn.
	Virtual string `json:"virtual,omitempty"`
	// Frame is the address of the frame that has the list, if that is of another origin than the page.
	Frame string `json:"frame,omitempty"`
}

// Column is one value of each record.
type Column struct {
	Name   string `json:"name"`
	Sample string `json:"sample"`
	Reading
}

func checkColumns(columns []Column) error {
	if len(columns) == 0 {
		return refusal.New("a script needs at least one column")
	}
	for i, column := range columns {
		if strings.TrimSpace(column.Name) == "" {
			return refusal.New("each column needs a name")
		}
		if slices.ContainsFunc(columns[:i], func(earlier Column) bool { return earlier.Name == column.Name }) {
			return refusal.Errorf("two columns are named %q: rename one", column.Name)
		}
	}
	return nil
}

// Reading says where a column's value is.
type Reading struct {
	// Heading is that of a table's column, if the name is another.
	Heading *string `json:"heading,omitempty"`
	// Selector leads from the record, or from the table's cell, to the value's element.
	Selector string `json:"selector,omitempty"`
	// Attribute, if set, is read in place of the text.
	Attribute string `json:"attribute,omitempty"`
	// Own leaves out the text of the element's children, and Many joins the values of all matches.
	Own  bool `json:"own,omitempty"`
	Many bool `json:"many,omitempty"`
	// Optional means that a whole page may lack the value.
	Optional bool `json:"optional,omitempty"`
}

// Pager is the control that leads to a list's next records.
type Pager struct {
	Kind PagerKind `json:"kind"`
	// Next matches the control. Where it matches others too, the right one has NextText or, if Numbered, the next page's number.
	Next     string `json:"next,omitempty"`
	NextText string `json:"nextText,omitempty"`
	Numbered bool   `json:"numbered,omitempty"`
}

// PagerKind says how a script gets to the next records.
type PagerKind string

// The kinds of pager.
const (
	PagerClick PagerKind = "click" // a click replaces the records
	PagerMore  PagerKind = "more"  // a click adds records
	PagerLink  PagerKind = "link"  // the link's page can be fetched
	PagerNone  PagerKind = "none"  // the user wants the one page only
)
