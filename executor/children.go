package executor

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// A frame of another site and a worker each have a session of their own, which knows nothing of the
// tab's settings. Chrome holds each back until it has been given them, and so before its first request.

func holdingBack(types ...string) target.SetAutoAttachParams {
	params := target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	for _, kind := range types {
		params.Filter = append(params.Filter, target.Filter{{Type: kind}}...)
	}
	return params
}

// childFrames are the sessions of a tab's frames that run in other processes.
type childFrames struct {
	mu       sync.Mutex
	sessions map[cdp.FrameID]*devtools.Session
}

func (c *childFrames) add(id cdp.FrameID, session *devtools.Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions == nil {
		c.sessions = map[cdp.FrameID]*devtools.Session{}
	}
	maps.DeleteFunc(c.sessions, func(_ cdp.FrameID, s *devtools.Session) bool { return s.Err() != nil })
	c.sessions[id] = session
}

// of returns nil for a frame that runs in its parent's process.
func (c *childFrames) of(id cdp.FrameID) *devtools.Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if session := c.sessions[id]; session != nil && session.Err() == nil {
		return session
	}
	return nil
}

// frameSessions lists the tab's own session first.
func (t *tab) frameSessions() []*devtools.Session {
	t.children.mu.Lock()
	defer t.children.mu.Unlock()
	sessions := []*devtools.Session{t.session}
	for _, session := range t.children.sessions {
		if session.Err() == nil {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

func (t *tab) adoptChild(attached target.EventAttachedToTarget) {
	var session *devtools.Session
	session = t.browser().conn.Adopt(attached.SessionID, func(event devtools.Event) { t.listenToChild(session, event) })
	var unchecked devtools.Batch // it may be gone before it answers
	if attached.TargetInfo.Type == "iframe" {
		t.children.add(cdp.FrameID(attached.TargetInfo.TargetID), session)
		t.setUpFrames(&unchecked, session)
	} else { // a worker's requests stop at its frame
		t.kind.identity.emulateInWorker(session)
		devtools.Post(session, target.SetAutoAttach, holdingBack("worker"))
	}
	devtools.Post(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (t *tab) listenToChild(session *devtools.Session, event devtools.Event) {
	if d := t.owner.driver.Load(); d != nil {
		d.observe(t, session, event)
	}
	if t.kind.tap != nil && t.tapEvent(session, event) {
		return
	}
	if request, ok := devtools.Decode(event, fetch.RequestPaused); ok {
		t.intercept(session, request)
	} else if challenge, ok := devtools.Decode(event, fetch.AuthRequired); ok {
		t.authenticate(session, challenge)
	} else if attached, ok := devtools.Decode(event, target.AttachedToTarget); ok {
		t.adoptChild(attached)
	} else if attached, ok := devtools.Decode(event, page.FrameAttached); ok {
		t.frames[attached.FrameID] = true
	} else if strings.HasPrefix(event.Method, "Network.") && t.kind.takesInput {
		t.deliver(event) // a click in the frame sets requests off too
	}
}

func (id *identity) emulateInWorker(session *devtools.Session) {
	if id.overridesAgent() {
		devtools.Post(session, network.Enable, withoutBodies) // else the override misses its requests
	}
	id.emulate(&devtools.Batch{}, session)
}

// emulateInBrowsersWorker is for a service worker or a shared one. The override misses its navigator.userAgent.
func (id *identity) emulateInBrowsersWorker(session *devtools.Session) {
	id.emulateInWorker(session)
	if !id.overridesAgent() {
		return
	}
	agent, _ := json.Marshal(id.userAgent()) // a string always encodes
	devtools.Post(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "void Object.defineProperty(WorkerNavigator.prototype, 'userAgent', { get: () => " + string(agent) + " })"})
}

// asideWorld ends the name of the world in which the runner's own code looks at a page.
const asideWorld = "_aside"

// evaluateAside awaits an expression in a world that neither the page nor the script can reach, and decodes its value.
func (t *tab) evaluateAside(ctx context.Context, session *devtools.Session, frame cdp.FrameID, expression string, into any) error {
	world, err := devtools.Call(ctx, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: t.name + asideWorld})
	if err != nil {
		return err
	}
	done, err := devtools.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{
		ContextID: world.ExecutionContextID, Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if err != nil {
		return err
	}
	if done.ExceptionDetails != nil {
		return errors.New(describe(done.ExceptionDetails))
	}
	return json.Unmarshal(done.Result.Value, into)
}
