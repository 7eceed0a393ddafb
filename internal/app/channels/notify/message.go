package notify

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Message is one notification. All its text may come from a script.
type Message struct {
	// ID is the same in each attempt, so that a receiver can drop a repeat.
	ID string
	// Event is what happened: task, batch, profile, schedule or test.
	Event       string
	Language    language.Language
	Title, Text string
	Links       []script.Link
	Files       []File
	// Footer is a short line of the runner's own, which is never cut.
	Footer string

	// Report is a webhook's body for a task. For another event, Subject goes under the event's name.
	Report  *task.Report
	Subject any
	// Changes is nil unless the message is of a schedule that tells only changes.
	Changes []changes.Change
}

// File is one of a task's files.
type File struct {
	task.File
	// URL, if set, downloads it.
	URL string
	// SaveCommand saves it, where it can be neither sent nor linked to.
	SaveCommand string
}

func (f File) label() string { return fmt.Sprintf("%s (%s)", f.Name, humanize.Bytes(uint64(f.Size))) }

var bracketsInURL = strings.NewReplacer("<", "%3C", ">", "%3E")

// references has a line for each link, and for each file that the channel does not carry.
// defuse sees all but the URLs, which it could break.
func (m Message) references(uncarried []File, defuse func(string) string) (lines []string) {
	add := func(label, address string) {
		if label = defuse(clip.Ellipsis(oneLine(label), 300)); label != "" {
			label += ": "
		}
		lines = append(lines, label+bracketsInURL.Replace(oneLine(address)))
	}
	for _, link := range m.Links {
		add(link.Title, link.URL)
	}
	for _, f := range uncarried {
		if f.URL != "" {
			add(f.label(), f.URL)
		} else {
			add(f.label(), m.Sprintf("save it with '%s'", f.SaveCommand))
		}
	}
	return lines
}

// oneLine turns each run of spaces, line breaks and control characters into one space.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
