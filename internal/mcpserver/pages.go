package mcpserver

import (
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Sizes in bytes, which keep an answer within what clients pass on to a model.
const (
	pageSize = 32 << 10
	maxText  = 8 << 10
	maxList  = 8 << 10
	// A page's part of the data gets what the rest of the answer leaves, and at least minPart.
	minPart      = 4 << 10
	roomForNotes = 512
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
	cut := r.shortenTexts()
	data, starts := r.PublicReport, []int{0}
	if len(data) > pageSize {
		r.PublicReport = nil
		rest, err := plainjson.Marshal(r)
		if err != nil {
			return err
		}
		starts = pageStarts(data, max(pageSize-len(rest)-roomForNotes, minPart))
	}
	pages := len(starts)
	if page > pages {
		return refusal.Errorf("there is no page %d: this report's last is %d", page, pages)
	}
	if pages > 1 {
		end := len(data)
		r.note("public_report is large, and comes in %d pages: this is page %d. Joined in order, the public_report_part texts are its JSON.", pages, page)
		if page < pages {
			end, r.NextPage = starts[page], page+1
			r.note("For more, call get_report with page %d.", r.NextPage)
		}
		r.Page, r.Pages, r.Part = page, pages, string(data[starts[page-1]:end])
	}
	if cut || pages > 1 {
		r.note("The resource %s is the whole report.", reportURI(r.TaskID))
	}
	return nil
}

// shortenTexts cuts the messages and the lists, and reports whether any was too long.
func (r *report) shortenTexts() (cut bool) {
	messages := []*string{&r.Message}
	if r.Error != nil {
		messages = append(messages, &r.Error.Message)
	}
	for _, message := range messages {
		if short := clipEscaped(*message, maxText); short != *message {
			*message, cut = short, true
		}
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
	return cut
}

func pageStarts(data []byte, size int) (starts []int) {
	for start := 0; start < len(data); start += fitting(data[start:], size) {
		starts = append(starts, start)
	}
	return starts
}

// clipEscaped is [clip.Ellipsis] by the size that the text has in a JSON string.
func clipEscaped(text string, size int) string {
	return clip.Ellipsis(text, fitting([]byte(text), size))
}

// fitting returns how many bytes of text take at most size bytes in a JSON string.
func fitting(text []byte, size int) (length int) {
	for length < len(text) {
		r, width := utf8.DecodeRune(text[length:])
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			size -= len(`\n`)
		case r < ' ' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError:
			size -= len(`\u0000`)
		default:
			size -= width
		}
		if size < 0 {
			break
		}
		length += width
	}
	return length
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
