package executor

import (
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/profiles"
)

// networkQuiet is how long no request must be under way for the load state networkidle.
const networkQuiet = 500 * time.Millisecond

// awaitNavigation returns when the frame and the top frame are not on their way elsewhere, or after the time that a page may take.
func (c pageCall) awaitNavigation(f *frame) {
	// A page asks for its navigation before it answers this.
	_, _ = devtools.Call(c.ctx, f.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	c.awaitState(c.page, c.task.config.LoadTimeout, func(p *pageState) bool { return !p.leaving[f.id] && !p.leaving[c.page.frame()] })
}

// navigate sends a command that replaces the page's document, and waits for the new one.
func (c pageCall) navigate(send func() error) (any, error) {
	if !c.drivesFromOutside() {
		return nil, errors.New("this would end a script in page mode")
	}
	top := c.page.frame()
	c.update(c.page, func(p *pageState) { p.leaving[top] = true })
	if err := send(); err != nil {
		c.update(c.page, func(p *pageState) { delete(p.leaving, top) })
		return nil, err
	}
	if !c.awaitState(c.page, c.task.options.Timeout, func(p *pageState) bool { return !p.leaving[top] }) {
		return nil, errors.New("the page did not load")
	}
	return true, nil
}

func (c pageCall) goTo() (any, error) {
	var args struct{ URL string }
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	if !c.agents.covers(args.URL) {
		return nil, fmt.Errorf("%.500s is not among the script's pages: add a @match for it", args.URL)
	}
	c.inTask(func() { c.task.asked.addLink(args.URL) })
	return c.navigate(func() error {
		opened, err := devtools.Call(c.ctx, c.page.session, page.Navigate, page.NavigateParams{URL: args.URL})
		switch {
		case err != nil:
			return err
		case opened.IsDownload:
			return errors.New("it is a download, not a page")
		case opened.ErrorText != "":
			return errors.New(explainNetError(opened.ErrorText))
		}
		return nil
	})
}

func (c pageCall) reload() (any, error) {
	return c.navigate(func() error { return devtools.Do(c.ctx, c.page.session, page.Reload, page.ReloadParams{}) })
}

func (c pageCall) back() (any, error) {
	history, err := devtools.Call(c.ctx, c.page.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil || history.CurrentIndex == 0 || !isWeb(history.Entries[history.CurrentIndex-1].URL) {
		return nil, err
	}
	return c.navigate(func() error {
		return devtools.Do(c.ctx, c.page.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID})
	})
}

func (c pageCall) close() (any, error) {
	if c.page == c.tab { // it closes with the task, which must still judge it
		return true, nil
	}
	c.page.browser().closeTab(c.page)
	return true, nil
}

// loadStates lists those that the page has reached. They say nothing of its content, so they need no check of the scope.
func (c pageCall) loadStates() (any, error) {
	var states []string
	c.update(c.page, func(p *pageState) {
		if !p.leaving[c.page.frame()] {
			states = append(states, p.loadState)
		}
		if p.loadState == "complete" && len(p.requests) == 0 && time.Since(p.busyAt) > networkQuiet {
			states = append(states, "idle")
		}
	})
	return append(states, ""), nil
}

func (c pageCall) viewport() (any, error) {
	var size profiles.Viewport
	if err := c.decode(&size); err != nil {
		return nil, err
	}
	if _, err := profiles.ParseViewport(size.String()); err != nil {
		return nil, err
	}
	c.tab.unwipeable.Store(true) // the next task would get this size
	return nil, devtools.Do(c.ctx, c.page.session, emulation.SetDeviceMetricsOverride, c.page.metrics(size))
}
