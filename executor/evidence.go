package executor

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

const (
	evidenceTime = 4 * time.Second
	// The policy keeps the page's scripts from running when the saved file is opened.
	evidencePrefix = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="script-src 'none'">` + "\n"
	readHTML       = `document.documentElement.outerHTML.slice(0, 8 << 20)`
)

// gatherEvidence takes what the page will give in a short time.
func (t *task) gatherEvidence(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	t.resume()
	session := t.tab.session
	// A page that does not answer is probably caught in a loop.
	interrupt := time.AfterFunc(responsive, func() { devtools.Post(session, runtime.TerminateExecution, cdp.Empty{}) })
	html, htmlErr := t.tab.html(ctx)
	interrupt.Stop()

	shot, err := devtools.Call(ctx, session, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	if err == nil {
		t.result.Evidence = append(t.result.Evidence, script.File{Name: "screenshot.png", Format: "png", Content: shot.Data})
	}
	if htmlErr == nil {
		t.result.Evidence = append(t.result.Evidence, script.File{Name: "page.html", Format: "html", Content: []byte(evidencePrefix + t.redactor.Text(html))})
	}
}

func (t *tab) html(ctx context.Context) (html string, err error) {
	world, err := devtools.Call(ctx, t.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.frame(), WorldName: t.name + "_evidence"})
	if err != nil {
		return "", err
	}
	read, err := devtools.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{ContextID: world.ExecutionContextID, Expression: readHTML})
	if err != nil {
		return "", err
	}
	err = json.Unmarshal(read.Result.Value, &html)
	return html, err
}
