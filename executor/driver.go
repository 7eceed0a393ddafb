package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// driver carries out the calls of Feedwright.page, in page mode and in driver mode alike. Each runs on a
// goroutine of its own, since a click may wait for a dialog that another call answers. It touches
// the task only through inTask.
type driver struct {
	task *task
	// tab is the task's page, and host the tab in which the script runs. In page mode they are one.
	tab, host *tab
	agents    agents
	// inputTurn keeps two calls that the script did not await from mixing their keys and clicks.
	inputTurn sync.Mutex

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu sync.Mutex
	// shim is the one that hears of events.
	shim      runtime.RemoteObjectID
	pages     map[*tab]*pageState
	snapshots int
}

func newDriver(ctx context.Context, t *task, page, host *tab) *driver {
	d := &driver{task: t, tab: page, host: host, pages: map[*tab]*pageState{}}
	d.ctx, d.cancel = context.WithCancel(ctx)
	d.agents = agents{byFrame: map[cdp.FrameID]agent{}, covers: func(address string) bool {
		return t.call.Script.Covers(address) && !page.kind.identity.client.Forbids(d.ctx, address)
	}}
	page.driver.Store(d)
	return d
}

// end returns when no call is left.
func (d *driver) end() {
	d.tab.driver.Store(nil)
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.running.Wait()
}

// spawn runs work unless the driver has ended.
func (d *driver) spawn(work func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ctx.Err() == nil {
		d.running.Go(work)
	}
}

// inTask runs work on the task's goroutine, in its place among the tab's events.
func (d *driver) inTask(work func()) { d.tab.events.Put(devtools.Event{Local: work}) }

// awaitInTask is inTask for work whose outcome matters.
func (d *driver) awaitInTask(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	d.inTask(func() { done <- work() })
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// pageCall is one try at one of the script's calls.
type pageCall struct {
	*driver
	ctx    context.Context
	page   *tab
	target *inject.Target
	args   json.RawMessage
}

// methods are what a script can ask for. An [obstacleError] makes it ask again.
var methods = map[string]func(pageCall) (any, error){
	"use": pageCall.use, "list": pageCall.list, "state": pageCall.state, "page": pageCall.describePage, "whereElse": pageCall.whereElse,
	"element": pageCall.element, "evaluate": pageCall.evaluate,
	"pointer": pageCall.pointer, "drag": pageCall.drag, "wheel": pageCall.wheel, "keys": pageCall.keys, "fill": pageCall.fill,
	"goto": pageCall.goTo, "reload": pageCall.reload, "back": pageCall.back, "close": pageCall.close, "loadStates": pageCall.loadStates, "viewport": pageCall.viewport,
	"body": pageCall.body, "dialog": pageCall.dialog, "chooseFiles": pageCall.chooseFiles,
	"screenshot": pageCall.screenshot, "nameSnapshot": pageCall.nameSnapshot, "compare": pageCall.compare,
}

// start is called on the task's goroutine. The answer goes to the shim that asked, and to no later one.
func (d *driver) start(call inject.Call) {
	shim, opened := d.host.shim, d.task.tab == d.tab
	d.spawn(func() {
		var value any
		err := errors.New("the page opens only when the script's top level has run: use it in the handler")
		if opened {
			value, err = d.carryOut(call)
		}
		d.answer(shim, call.ID, value, err)
	})
}

func (d *driver) carryOut(call inject.Call) (any, error) {
	page := d.tab
	if call.Page != "" {
		if page = d.tab.browser().tab(target.ID(call.Page)); page == nil || page.owner != d.tab {
			return nil, errors.New("the pop-up has closed")
		}
	}
	method := methods[call.Method]
	if method == nil {
		return nil, fmt.Errorf("unknown call %q", call.Method)
	}
	return method(pageCall{driver: d, ctx: d.ctx, page: page, target: call.Target, args: call.Args})
}

func (d *driver) answer(shim runtime.RemoteObjectID, id int, value any, err error) {
	var answer inject.Answer
	element, isElement := value.(runtime.RemoteObjectID)
	if _, mayPass := errors.AsType[obstacleError](err); mayPass {
		answer.Obstacle = err.Error()
	} else if err != nil {
		answer.Error = err.Error()
	} else if value != nil && !isElement {
		answer.Value, _ = json.Marshal(value) // it was read from JSON
	}
	encoded, _ := json.Marshal(answer)
	call, err := shimCall(shim, "answer", id, string(encoded))
	if err != nil || d.ctx.Err() != nil {
		return
	}
	if isElement && element != "" {
		call.FunctionDeclaration = "function (args, element) { this.answer(args[0], args[1], element) }"
		call.Arguments = append(call.Arguments, &runtime.CallArgument{ObjectID: element})
	}
	devtools.Post(d.host.session, runtime.CallFunctionOn, call)
}

// decode reads the call's arguments.
func (c pageCall) decode(into any) error {
	if len(c.args) == 0 {
		return nil
	}
	if err := json.Unmarshal(c.args, into); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
		}
		return err
	}
	return nil
}

// find returns the locator's one element.
func (c pageCall) find() (*frame, int, error) {
	if c.target == nil {
		return nil, 0, errors.New("the call needs a locator")
	}
	return c.agents.find(c.ctx, c.page, c.target)
}

// drivesFromOutside reports whether the script outlives a navigation of the call's page.
func (c pageCall) drivesFromOutside() bool { return c.page != c.host }
