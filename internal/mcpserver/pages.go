package mcpserver

import (
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Sizes in bytes, which keep an answer within what clients pass on to a model.
const (
	pageSize = 32 << 10
	maxText  = 8 << 10
	maxList  = 8 << 10
)

// paging stands in for a public_report that is larger than a page.
type paging struct {
	Page     int    `json:"page,omitempty"`
	Pages    int    `json:"pages,omitempty"`
	NextPage int    `json:"next_page,omitempty"`
	Part     string `json:"public_report_part,omitempty"`
}

// shorten cuts the report down to one of its pages, and says what is missing.
func (r *report) shorten(page int) error {
	data := r.PublicReport
	pages := max(1, (len(data)+pageSize-1)/pageSize)
	if page > pages {
		return refusal.Errorf("there is no page %d: this report's last is %d", page, pages)
	}
	if pages > 1 {
		r.PublicReport = nil
		r.paging = paging{Page: page, Pages: pages, Part: string(data[clip.Boundary(data, (page-1)*pageSize):clip.Boundary(data, page*pageSize)])}
		r.note("public_report is large, and comes in %d pages: this is page %d. Joined in order, the public_report_part texts are its JSON.", pages, page)
		if page < pages {
			r.NextPage = page + 1
			r.note("For more, call get_report with page %d.", r.NextPage)
		}
	}

	cut := len(r.Message) > maxText
	r.Message = clip.Ellipsis(r.Message, maxText)
	if r.Error != nil {
		cut = cut || len(r.Error.Message) > maxText
		r.Error.Message = clip.Ellipsis(r.Error.Message, maxText)
	}
	if cut {
		r.note("The message is cut short.")
	}
	links, files := len(r.Links), len(r.Files)
	r.Links, r.Files = firstOf(r.Links), firstOf(r.Files)
	if len(r.Links) < links || len(r.Files) < files {
		cut = true
		r.note("Only %d of %d links and %d of %d files are shown.", len(r.Links), links, len(r.Files), files)
	}
	if cut || pages > 1 {
		r.note("The resource %s is the whole report.", reportURI(r.TaskID))
	}
	return nil
}

// firstOf returns as many items as fit maxList.
func firstOf[T any](items []T) []T {
	room := maxList
	for i, item := range items {
		encoded, err := plainjson.Marshal(item)
		if room -= len(encoded); room < 0 || err != nil {
			return items[:i]
		}
	}
	return items
}
