package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/clip"
)

// Inspection is what a page shows to a script's author. It serves Feedwright's own commands, and is no part of the public API.
type Inspection struct {
	Title string
	// Outline has the page and its frames by role and name, with a selector for each control.
	Outline string
	// Lists has the page's lists of records, and then those of each frame of another origin.
	Lists []FrameLists
}

// FrameLists are the lists of one document, as JSON: see inject/inspect/lists.js.
type FrameLists struct {
	// URL is empty for the page itself.
	URL   string
	Lists json.RawMessage
}

const (
	inspectionTime = 20 * time.Second
	// maxOutline, in bytes, is about 5,000 tokens.
	maxOutline     = 15 << 10
	maxLists       = 3
	listPatienceMs = 2500
)

// shownFrame is a document of the task's page.
type shownFrame struct {
	session *devtools.Session
	id      cdp.FrameID
	url     string
}

// innerFrames lists the frames within the tab's page.
func (t *tab) innerFrames(ctx context.Context) (frames []shownFrame) {
	for _, session := range t.frameSessions() {
		for _, frame := range framesOf(ctx, session) {
			if frame.ID != t.frame() {
				frames = append(frames, shownFrame{session, frame.ID, frame.URL})
			}
		}
	}
	return frames
}

// inspect hands [Options.Inspect] what the page shows now.
func (t *task) inspect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, inspectionTime)
	defer cancel()
	var seen Inspection
	own := FrameLists{}
	if err := t.tab.evaluateAside(ctx, t.tab.session, t.tab.frame(), inject.Lists(maxLists, listPatienceMs), &own.Lists); err != nil {
		return fmt.Errorf("the page could not be inspected: %w", err)
	}
	seen.Lists = append(seen.Lists, own)
	frames := t.tab.innerFrames(ctx)
	for _, f := range frames[:min(len(frames), maxFrames)] {
		found := FrameLists{URL: f.url}
		if isWeb(f.url) && t.tab.evaluateAside(ctx, f.session, f.id, inject.Lists(1, 0), &found.Lists) == nil { // a frame may go at any time
			seen.Lists = append(seen.Lists, found)
		}
	}
	_ = t.tab.evaluateAside(ctx, t.tab.session, t.tab.frame(), "document.title", &seen.Title) // a page may have none
	seen.Outline = pageReader{t.tab, t.redactor}.outline(ctx)
	t.options.Inspect(seen)
	return nil
}

// outline describes the page and its first frames, as far as they answer. Each gets an equal share of the room that it needs.
func (r pageReader) outline(ctx context.Context) string {
	frames := r.tab.innerFrames(ctx)
	frames = append([]shownFrame{{session: r.tab.session, id: r.tab.frame()}}, frames[:min(len(frames), maxFrames)]...)
	describe := func(f shownFrame, room int) (text string) {
		if r.tab.evaluateAside(ctx, f.session, f.id, inject.Outline(room), &text) != nil || text == "" {
			return ""
		}
		if f.url != "" {
			text = "\nThe frame at " + clip.Ellipsis(f.url, 200) + "\n" + text
		}
		return cutAtLine(r.redactor.Text(text), room)
	}
	parts := make([]string, len(frames))
	for i, f := range frames {
		parts[i] = describe(f, maxOutline)
	}
	for room := maxOutline * 3 / 4; len(strings.Join(parts, "")) > maxOutline; room = room * 3 / 4 {
		for i, f := range frames {
			if len(parts[i]) > room {
				parts[i] = describe(f, room)
			}
		}
	}
	return strings.Join(parts, "")
}

func cutAtLine(text string, size int) string {
	const note = "… the rest is left out\n"
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndexByte(text[:size-len(note)], '\n')+1] + note
}
