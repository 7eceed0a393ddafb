package executor

import (
	"fmt"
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
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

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
	for _, t := range b.tabs {
		if t.frame() == frame || t.frames[frame] {
			return t.owner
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
	// active holds those under way, by their ids.
	active map[string]download
	// expected are the addresses of those that the page has asked for, and that have not begun.
	// unannounced are those that began first: either may be heard of before the other.
	expected, unannounced []string
	// earlier are the pop-ups that the page had opened before the handler was called.
	earlier []*tab
	// frames are those in which one has begun.
	frames []cdp.FrameID
	// grewAt is when more of a file last arrived.
	grewAt time.Time
	err    error
}

type download struct {
	name     string
	received float64
}

// maxAnnounced is how much of a download's address the shim sends. One that begins with data: holds the whole file.
const maxAnnounced = 200

func (d *downloads) announce(address string) {
	if i := slices.Index(d.unannounced, address); i >= 0 {
		d.unannounced = slices.Delete(d.unannounced, i, i+1)
		return
	}
	d.expected = append(d.expected, address)
}

func (d *downloads) noteBegun(address string) {
	address, _, _ = strings.Cut(address, "#")
	address = address[:min(len(address), maxAnnounced)]
	i := slices.Index(d.expected, address)
	if i < 0 && isWeb(address) {
		i = slices.IndexFunc(d.expected, isWeb) // it was redirected
	}
	if i < 0 {
		d.unannounced = append(d.unannounced, address)
		return
	}
	d.expected = slices.Delete(d.expected, i, i+1)
}

// observeDownload reports whether event is about one.
func (t *task) observeDownload(event devtools.Event) bool {
	d := &t.downloads
	if begun, ok := devtools.Decode(event, cdpbrowser.DownloadWillBegin); ok {
		d.active[begun.GUID] = download{name: begun.SuggestedFilename}
		d.frames = append(d.frames, begun.FrameID)
		d.noteBegun(begun.URL)
		if t.driver != nil {
			t.driver.update(t.tab, func(p *pageState) { delete(p.leaving, begun.FrameID) })
			t.driver.tell(t.tab, inject.PageEvent{Kind: "download", Text: begun.SuggestedFilename, URL: cut(t.driver.shownAddress(begun.URL), maxLineSize)}, nil)
		}
		if begun.FrameID == t.nav.frame && (t.nav.response.url == begun.URL || !t.nav.awaitsServer()) {
			t.nav.leavingUntil = time.Time{} // this is what came of the navigation
		}
		return true
	}
	progress, ok := devtools.Decode(event, cdpbrowser.DownloadProgress)
	active, known := d.active[progress.GUID]
	if !ok || !known {
		return ok
	}
	name := active.name
	file := t.tab.browser().downloadPath(progress.GUID)
	switch {
	case max(progress.TotalBytes, progress.ReceivedBytes) > float64(script.MaxResultSize-t.attached.size):
		t.tab.cancelDownload(progress.GUID)
		d.err = failure(script.CodeInvalidResult, "%s: %v", name, errTooManyFiles)
	case progress.State == "inProgress":
		if progress.ReceivedBytes > active.received {
			d.active[progress.GUID], d.grewAt = download{name, progress.ReceivedBytes}, time.Now()
		}
		return true
	case progress.State == "completed":
		content, err := os.ReadFile(file)
		if err == nil {
			err = t.attached.add(script.File{Name: name, Format: strings.TrimPrefix(path.Ext(name), "."), Content: content})
		}
		if err != nil {
			d.err = failure(script.CodeInvalidResult, "the download %s cannot be kept: %v", name, err)
		}
	default:
		d.err = failure(script.CodeNetworkError, "the download %s failed or was cut off", name)
	}
	_ = os.Remove(file) // else it goes with the browser
	delete(d.active, progress.GUID)
	return true
}

// unansweredWindow reports whether a pop-up of the handler's still waits for its server: only the answer tells a page from a download.
func (d *downloads) unansweredWindow(opener *tab) bool {
	b := opener.browser()
	for _, popup := range b.popupsOf(opener) {
		if slices.Contains(d.earlier, popup) || slices.Contains(d.frames, popup.frame()) {
			continue
		}
		if window, err := ask(b, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: popup.id}); err == nil && window.TargetInfo.URL == "" {
			return true
		}
	}
	return false
}

func (d *downloads) end(t *tab) {
	t.collecting.Store(false)
	for guid := range d.active {
		t.cancelDownload(guid)
	}
}

var errTooManyFiles = fmt.Errorf("the task's screenshots and downloads are larger than the limit of %d MiB", script.MaxResultSize>>20)

// attachments are the files that the runner has made for a task: screenshots and downloads.
type attachments struct {
	files []script.File
	size  int
}

func (a *attachments) add(f script.File) error {
	if a.size += len(f.Content); a.size > script.MaxResultSize {
		return errTooManyFiles
	}
	a.files = append(a.files, f)
	return nil
}
