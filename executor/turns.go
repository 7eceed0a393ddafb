package executor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/debugger"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

// maxPages is how many pages one task may visit by Feedwright.nextPage. Only tests change it.
var maxPages = 200

// turnDelay is how long after nextPage's action the page may take to set off.
const turnDelay = 15 * time.Second

// beginTurn answers the shim's request to turn the page, once the runner is ready for that.
func (t *task) beginTurn(ctx context.Context) {
	turn := *t.run.turn
	t.run.turn = nil
	if !t.moved() && t.run.err == nil {
		t.driver.answer(t.host.shim, turn.ID, nil, t.prepareTurn(ctx, turn.State))
	}
}

// prepareTurn makes the next navigation a step of the task, and no longer its end.
func (t *task) prepareTurn(ctx context.Context, state string) error {
	if !t.run.started {
		return errors.New("only a handler can go to the next page")
	}
	if t.turns++; t.turns >= maxPages {
		return fmt.Errorf("the task has reached the limit of %d pages for Feedwright.nextPage: check that the script notices its last page, or split the work into a batch", maxPages)
	}
	t.state, t.run.turning = []byte(state), true
	if err := t.awaitLeftovers(ctx); err != nil { // it would end with the page
		t.run.fail(err)
		return err
	}
	t.run.gaveInput = false
	if t.tab.kind.pauseAt == "" {
		return nil
	}
	return devtools.Do(ctx, t.tab.session, debugger.Enable, debugger.EnableParams{})
}

// awaitTurn returns once the action of Feedwright.nextPage has brought a new document.
func (t *task) awaitTurn(ctx context.Context) error {
	if status := t.run.status; status >= 400 && !t.options.accepts(t.call.Script, status) {
		t.warn("page %d answered HTTP %d", t.turns, status)
	}
	over := func() bool { return t.run.err != nil || t.moved() }
	err := t.await(ctx, func() bool { return over() || !t.run.actedAt.IsZero() })
	if err == nil {
		err = t.awaitWithin(ctx, turnDelay, over)
	}
	if err == nil && t.nav.leaving() {
		err = t.awaitWithin(ctx, max(0, t.config.LoadTimeout-turnDelay), over)
	}
	switch {
	case t.run.err != nil:
		return t.run.err
	case err != nil:
		return err
	case t.moved():
		return errPageTurned
	case t.nav.leaving():
		return errLoadTimeout
	}
	return failure(script.CodeScriptError, "the action of Feedwright.nextPage loaded no new page within %s. Where a page changes without loading, use Feedwright.waitFor", turnDelay)
}
