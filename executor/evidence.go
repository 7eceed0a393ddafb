package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script"
)

const (
	evidenceTime = 4 * time.Second
	// The policy keeps the page's scripts from running when the saved file is opened.
	evidencePrefix     = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="script-src 'none'">` + "\n"
	replaceText        = `function (text) { this[this.nodeType === 1 ? "value" : "data"] = text }`
	emptyPage          = "<html><head></head><body></body></html>"
	maxHTML, maxFrames = 8 << 20, 10
)

// gatherEvidence takes what the page will give in a short time.
func (t *task) gatherEvidence(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	t.resume()
	session := t.tab.session
	// A page that does not answer is probably caught in a loop.
	interrupt := time.AfterFunc(responsive, func() { devtools.Post(session, runtime.TerminateExecution, cdp.Empty{}) })
	var html string
	htmlErr := t.tab.evaluateAside(ctx, session, t.tab.frame(), inject.PageHTML(maxHTML), &html)
	interrupt.Stop()

	reader := pageReader{t.tab, t.redactor}
	if shot, err := reader.screenshotWithoutSecrets(ctx); err == nil {
		t.result.Evidence = append(t.result.Evidence, script.File{Name: "screenshot.png", Format: "png", Content: shot})
	}
	if htmlErr == nil {
		t.result.Evidence = append(t.result.Evidence, script.File{Name: "page.html", Format: "html", Content: []byte(evidencePrefix + t.redactor.Text(html))})
	}
	t.result.Evidence = append(t.result.Evidence, reader.frameFiles(ctx)...)
	if outline := reader.outline(ctx); outline != "" {
		t.result.Evidence = append(t.result.Evidence, script.File{Name: "outline.txt", Format: "text", Content: []byte(outline)})
	}
}

// pageReader reads what a tab shows, with its secrets masked.
type pageReader struct {
	tab      *tab
	redactor *redact.Redactor
}

// frameFiles holds the HTML of the first frames that show something.
func (r pageReader) frameFiles(ctx context.Context) (files []script.File) {
	for _, frame := range r.tab.innerFrames(ctx) {
		var html string
		if len(files) == maxFrames || r.tab.evaluateAside(ctx, frame.session, frame.id, inject.PageHTML(maxHTML/maxFrames), &html) != nil || html == emptyPage {
			continue
		}
		content := evidencePrefix + r.redactor.Text("<!-- "+strings.ReplaceAll(frame.url, ">", "%3E")+" -->\n"+html)
		files = append(files, script.File{Name: fmt.Sprintf("frame-%d.html", len(files)+1), Format: "html", Content: []byte(content)})
	}
	return files
}

func (r pageReader) screenshotWithoutSecrets(ctx context.Context) ([]byte, error) {
	if r.redactor.HasSecrets() {
		sessions := r.tab.frameSessions()
		for _, session := range sessions { // or the page could draw the secret again
			devtools.Post(session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		}
		for _, session := range sessions {
			if err := r.blankSecrets(ctx, session); err != nil && session.Err() == nil {
				return nil, err
			}
		}
	}
	if err := r.tab.startDrawing(ctx); err != nil {
		return nil, err
	}
	shot, err := devtools.Call(ctx, r.tab.session, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return shot.Data, err
}

// blankSecrets replaces, in the page itself, each text that shows a secret. The page is sent only the masked text.
func (r pageReader) blankSecrets(ctx context.Context, session *devtools.Session) error {
	snapshot, err := devtools.Call(ctx, session, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{"display"}})
	if err != nil {
		return err
	}
	var batch devtools.Batch
	blank := func(node cdp.BackendNodeID, shown domsnapshot.StringIndex) error {
		if shown < 0 || r.redactor.Text(snapshot.Strings[shown]) == snapshot.Strings[shown] {
			return nil
		}
		found, err := devtools.Call(ctx, session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node})
		if err != nil {
			return err
		}
		masked, _ := json.Marshal(r.redactor.Text(snapshot.Strings[shown])) // a string always encodes
		devtools.Add(&batch, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: found.Object.ObjectID, FunctionDeclaration: replaceText, Arguments: []*runtime.CallArgument{{Value: masked}},
		})
		return nil
	}
	for _, document := range snapshot.Documents {
		nodes := document.Nodes
		for i, text := range nodes.NodeValue {
			err = errors.Join(err, blank(nodes.BackendNodeID[i], text))
		}
		for _, fields := range []*domsnapshot.RareStringData{nodes.InputValue, nodes.TextValue} {
			for i := 0; fields != nil && i < len(fields.Index); i++ {
				err = errors.Join(err, blank(nodes.BackendNodeID[fields.Index[i]], fields.Value[i]))
			}
		}
	}
	return errors.Join(err, batch.Wait(ctx))
}
