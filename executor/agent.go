package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// An agent is the runner's helper in one document: it finds elements, reads them and aims at them.
// It is put there on first use. It acts only at an address that Go has approved, and so holds the script to its scope.

// obstacleError is what may pass by itself, so that the script's call tries again until its time-out.
type obstacleError string

func (o obstacleError) Error() string { return string(o) }

const (
	errNoMatch      obstacleError = "no element matches"
	errDocumentGone obstacleError = "the page is being replaced"
)

// frame is one of a page's frames, as a call has reached it.
type frame struct {
	tab     *tab
	session *devtools.Session
	id      cdp.FrameID
	// parent holds the frame's element under the handle element. It is nil for the top frame.
	parent  *frame
	element int
}

func topOf(t *tab) *frame { return &frame{tab: t, session: t.session, id: t.frame()} }

type agent struct {
	object runtime.RemoteObjectID
	world  runtime.ExecutionContextID
	// approved is the document's address as it was last checked, and origin its origin.
	approved, origin string
}

// agents holds the agent of each frame that a task has used.
type agents struct {
	// covers reports whether the script may read and act at an address.
	covers func(address string) bool

	mu      sync.Mutex
	byFrame map[cdp.FrameID]agent
}

func (a *agents) known(id cdp.FrameID) agent {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.byFrame[id]
}

func (a *agents) keep(id cdp.FrameID, latest agent) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byFrame[id] = latest; latest.object == "" {
		delete(a.byFrame, id)
	}
}

func (a *agents) install(ctx context.Context, f *frame) (agent, error) {
	if known := a.known(f.id); known.object != "" {
		return known, nil
	}
	world, err := devtools.Call(ctx, f.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: f.tab.name + asideWorld})
	if err != nil {
		return agent{}, err
	}
	made, err := devtools.Call(ctx, f.session, runtime.Evaluate, runtime.EvaluateParams{ContextID: world.ExecutionContextID, Expression: inject.Agent()})
	if err != nil {
		return agent{}, err
	}
	if made.ExceptionDetails != nil {
		return agent{}, errors.New(describe(made.ExceptionDetails))
	}
	installed := agent{object: made.Result.ObjectID, world: world.ExecutionContextID}
	a.keep(f.id, installed)
	return installed, nil
}

// call runs one of the agent's calls (see inject/agent/agent.js), and decodes its value unless into is nil.
func (a *agents) call(ctx context.Context, f *frame, name string, args map[string]any, into any) error {
	const maxTries = 4 // a new document needs one to be noticed, one to be approved and one for the call
	for range maxTries {
		answer, err := a.callOnce(ctx, f, name, args)
		switch {
		case isRefusal(err):
			a.keep(f.id, agent{})
			if _, byHandle := args["handle"]; byHandle {
				return errDocumentGone
			}
		case err != nil && f.parent != nil && f.tab.session.Err() == nil && isLoss(err): // the frame has moved to another process
			a.keep(f.id, agent{})
			return errDocumentGone
		case err != nil:
			return err
		case answer.Address != "":
			if err := a.approve(f, answer.Address, answer.Origin); err != nil {
				return err
			}
		case answer.Obstacle != "":
			return obstacleError(answer.Obstacle)
		case answer.Error != "":
			return errors.New(answer.Error)
		case into == nil || answer.Value == nil:
			return nil
		default:
			return json.Unmarshal(answer.Value, into)
		}
	}
	return errDocumentGone
}

type agentAnswer struct {
	inject.Answer
	// Address is set, and nothing was done, if the document is not at the approved one.
	Address, Origin string
}

func (a *agents) callOnce(ctx context.Context, f *frame, name string, args any) (answer agentAnswer, err error) {
	helper, err := a.install(ctx, f)
	if err != nil {
		return answer, err
	}
	value, err := callOn(ctx, f.session, helper.object, "function (args) { return this.call(...args) }", []any{helper.approved, name, args})
	if err != nil {
		return answer, err
	}
	return answer, json.Unmarshal(value, &answer)
}

func (a *agents) approve(f *frame, address, origin string) error {
	// A frame without an address of its own belongs to the page that wrote it.
	written := strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "blob:")
	switch {
	case written && f.parent != nil && (origin == a.known(f.parent.id).origin || address == "about:srcdoc"):
	case written && f.parent == nil && f.tab.owner != f.tab && a.covers(origin+"/"):
	case !isWeb(address):
		return obstacleError("no page has loaded there")
	case !a.covers(address):
		return obstacleError(fmt.Sprintf("it is on a page of %s that no @match of the script covers", originOf(address)))
	}
	helper := a.known(f.id)
	helper.approved, helper.origin = address, origin
	a.keep(f.id, helper)
	return nil
}

// object returns what the agent holds under a handle. It must be released with its group.
func (a *agents) object(ctx context.Context, f *frame, handle int, group string) (runtime.RemoteObjectID, error) {
	held, err := devtools.Call(ctx, f.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: a.known(f.id).object, FunctionDeclaration: fmt.Sprintf("function () { return this.held(%d) }", handle), ObjectGroup: group,
	})
	if isRefusal(err) || (err == nil && held.Result.ObjectID == "") {
		return "", errDocumentGone
	} else if err != nil {
		return "", err
	}
	return held.Result.ObjectID, nil
}

// node describes the element that the agent holds under a handle.
func (a *agents) node(ctx context.Context, f *frame, handle int) (*cdp.Node, error) {
	object, err := a.object(ctx, f, handle, "")
	if err != nil {
		return nil, err
	}
	defer devtools.Post(f.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	described, err := devtools.Call(ctx, f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object})
	if isRefusal(err) {
		return nil, errDocumentGone
	}
	return described.Node, err
}

// enter goes into the frame whose element the agent holds under a handle.
func (a *agents) enter(ctx context.Context, parent *frame, handle int) (*frame, error) {
	element, err := a.node(ctx, parent, handle)
	if err != nil {
		return nil, err
	}
	if element.FrameID == "" || element.LocalName == "html" {
		return nil, fmt.Errorf("<%s> is no frame", element.LocalName)
	}
	inner := &frame{tab: parent.tab, session: parent.session, id: element.FrameID, parent: parent, element: handle}
	if own := parent.tab.children.of(element.FrameID); own != nil {
		inner.session = own
	}
	return inner, nil
}

// reach returns the frame in which a locator looks.
func (a *agents) reach(ctx context.Context, t *tab, target *inject.Target) (f *frame, err error) {
	f = topOf(t)
	for _, steps := range target.Frames {
		var handle int
		if err := a.call(ctx, f, "find", map[string]any{"steps": steps}, &handle); err != nil {
			return nil, fmt.Errorf("for its frame: %w", err)
		}
		if f, err = a.enter(ctx, f, handle); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// find returns the handle of a locator's one element.
func (a *agents) find(ctx context.Context, t *tab, target *inject.Target) (f *frame, handle int, err error) {
	if f, err = a.reach(ctx, t, target); err != nil {
		return nil, 0, err
	}
	err = a.call(ctx, f, "find", map[string]any{"steps": target.Steps, "lenient": target.Lenient}, &handle)
	return f, handle, err
}

func (a *agents) use(ctx context.Context, f *frame, handle int, operation string, args, into any) error {
	return a.call(ctx, f, "use", map[string]any{"handle": handle, "operation": operation, "args": args}, into)
}

// callOn awaits a function that gets one argument, and returns its value as JSON.
func callOn(ctx context.Context, session *devtools.Session, this runtime.RemoteObjectID, function string, argument []any, objects ...runtime.RemoteObjectID) (json.RawMessage, error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return nil, err
	}
	params := runtime.CallFunctionOnParams{ObjectID: this, FunctionDeclaration: function, Arguments: []*runtime.CallArgument{{Value: encoded}}, AwaitPromise: new(true), ReturnByValue: new(true)}
	for _, object := range objects {
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
	}
	done, err := devtools.Call(ctx, session, runtime.CallFunctionOn, params)
	if err != nil {
		return nil, err
	}
	if done.ExceptionDetails != nil {
		message, _, _ := strings.Cut(describe(done.ExceptionDetails), "\n    at ")
		return nil, errors.New(message)
	}
	return json.RawMessage(done.Result.Value), nil
}
