package executor

import (
	"context"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

// downloadDelay is how long a download that the page has asked for may take to begin, once the handler has returned.
const downloadDelay = 5 * time.Second

func (b *browser) downloadBehaviour(within cdp.BrowserContextID, allowed bool) cdpbrowser.SetDownloadBehaviorParams {
	// Events are on or off for the whole browser, as the last of these commands says.
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: within, EventsEnabled: new(b.process != nil)}
	if allowed && b.process != nil { // another's browser may be on another machine
		params.Behavior, params.DownloadPath = "allowAndName", b.downloadPath("")
	}
	return params
}

func (b *browser) downloadPath(guid string) string {
	return filepath.Join(b.process.Dir(), "downloads", guid)
}

// routeDownloads gives a download's events to the tab whose handler is running, and ends any other download.
func (b *browser) routeDownloads(event devtools.Event) {
	if begun, ok := devtools.Decode(event, cdpbrowser.DownloadWillBegin); ok {
		if t := b.ownerOf(begun.FrameID); t != nil {
			b.downloads[begun.GUID] = t
			b.passDownload(begun.GUID, event, false)
		}
	} else if progress, ok := devtools.Decode(event, cdpbrowser.DownloadProgress); ok {
		b.passDownload(progress.GUID, event, progress.State != "inProgress")
	}
}

func (b *browser) passDownload(guid string, event devtools.Event, last bool) {
	t := b.downloads[guid]
	switch {
	case t != nil && t.collecting.Load():
		t.events.Put(event)
	case last && b.process != nil:
		_ = os.Remove(b.downloadPath(guid)) // there is none if it was cancelled in time
	case t != nil:
		t.cancelDownload(guid)
	}
	if last {
		delete(b.downloads, guid)
	}
}

// ownerOf finds the tab of a top frame, a pop-up or an inner frame.
func (b *browser) ownerOf(frame cdp.FrameID) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, t := range b.owners {
		if id == target.ID(frame) || t.frames[frame] {
			return t
		}
	}
	return nil
}

func (t *tab) cancelDownload(guid string) {
	devtools.Post(t.browser().conn.Root(), cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: guid, BrowserContextID: t.context})
}

func isAttachment(answer fetch.EventRequestPaused) bool {
	return answer.ResponseStatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(header(answer, "Content-Disposition")), "attachment")
}

// downloads are those of one task.
type downloads struct {
	// names holds those under way, by their ids.
	names map[string]string
	// expected counts those that the page has asked for, less those that have begun. Either may be heard of first.
	expected int
	// earlier are the pop-ups that the page had opened before the handler was called.
	earlier []target.ID
	// frames are those in which one has begun.
	frames []cdp.FrameID
	err    error
}

// observeDownload reports whether event is about one.
func (t *task) observeDownload(event devtools.Event) bool {
	d := &t.downloads
	if begun, ok := devtools.Decode(event, cdpbrowser.DownloadWillBegin); ok {
		d.names[begun.GUID], d.expected = begun.SuggestedFilename, d.expected-1
		d.frames = append(d.frames, begun.FrameID)
		t.nav.leavingUntil = time.Time{} // if a navigation was under way, this is what came of it
		return true
	}
	progress, ok := devtools.Decode(event, cdpbrowser.DownloadProgress)
	name, known := d.names[progress.GUID]
	if !ok || !known {
		return ok
	}
	file := t.tab.browser().downloadPath(progress.GUID)
	switch {
	case max(progress.TotalBytes, progress.ReceivedBytes) > float64(script.MaxResultSize-t.attachedSize):
		t.tab.cancelDownload(progress.GUID)
		d.err = failure(script.CodeInvalidResult, "%s: %v", name, errTooManyFiles)
	case progress.State == "inProgress":
		return true
	case progress.State == "completed":
		content, err := os.ReadFile(file)
		if err == nil {
			err = t.attach(script.File{Name: name, Format: strings.TrimPrefix(path.Ext(name), "."), Content: content})
		}
		if err != nil {
			d.err = failure(script.CodeInvalidResult, "the download %s cannot be kept: %v", name, err)
		}
	default:
		d.err = failure(script.CodeNetworkError, "the download %s failed or was cut off", name)
	}
	_ = os.Remove(file) // else it goes with the browser
	delete(d.names, progress.GUID)
	return true
}

// awaitDownloads sees the handler's downloads to their end.
func (t *task) awaitDownloads(ctx context.Context) error {
	d := &t.downloads
	if err := t.awaitNewWindows(ctx); err != nil {
		return err
	}
	err := t.awaitWithin(ctx, downloadDelay, func() bool { return d.expected <= 0 || t.tab.browser().process == nil })
	if d.expected > 0 {
		t.warn("the page asked for a download that did not begin, or that went to a browser given by --cdp-url")
	}
	if err == nil {
		err = t.await(ctx, func() bool { return len(d.names) == 0 })
	}
	if err != nil {
		return err
	}
	return d.err
}

// awaitNewWindows waits until each of the handler's pop-ups has had its answer: only that tells a page from a download.
func (t *task) awaitNewWindows(ctx context.Context) error {
	b, deadline := t.tab.browser(), time.Now().Add(downloadDelay)
	for _, popup := range b.popupsOf(t.tab) {
		for !slices.Contains(t.downloads.earlier, popup) && !slices.Contains(t.downloads.frames, cdp.FrameID(popup)) {
			window, err := devtools.Call(ctx, b.conn.Root(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: popup})
			if err != nil || window.TargetInfo.URL != "" { // it has closed, or shows a page
				break
			}
			if time.Now().After(deadline) {
				t.warn("a new window had no answer within %s: if it is a download, wait for it in the handler", downloadDelay)
				break
			}
			if err := t.awaitWithin(ctx, 20*time.Millisecond, func() bool { return false }); err != nil {
				return err
			}
		}
	}
	t.catchUp()
	return nil
}

func (b *browser) popupsOf(t *tab) (popups []target.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, owner := range b.owners {
		if owner == t && id != t.id {
			popups = append(popups, id)
		}
	}
	return popups
}

func (t *task) endDownloads() {
	t.tab.collecting.Store(false)
	for guid := range t.downloads.names {
		t.tab.cancelDownload(guid)
	}
}
