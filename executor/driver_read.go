package executor

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

type operationArgs struct {
	Operation string
	Args      json.RawMessage
}

func (c pageCall) use() (any, error) {
	var args operationArgs
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	f, handle, err := c.find()
	if err != nil {
		return nil, err
	}
	if args.Operation == "selectOption" || args.Operation == "setInputFiles" {
		defer c.noteInput(f, "")()
	}
	var value json.RawMessage
	err = c.agents.use(c.ctx, f, handle, args.Operation, args.Args, &value)
	if value == nil {
		return nil, err
	}
	return value, err
}

// inFrame makes an agent's call with the locator's steps. A frame that is not there has no elements, so then the value is empty.
func (c pageCall) inFrame(name, operation string, empty any) (any, error) {
	if c.target == nil {
		return nil, errors.New("the call needs a locator")
	}
	f, err := c.agents.reach(c.ctx, c.page, c.target)
	if errors.Is(err, errNoMatch) {
		return empty, nil
	} else if err != nil {
		return nil, err
	}
	var value json.RawMessage
	err = c.agents.call(c.ctx, f, name, map[string]any{"steps": c.target.Steps, "lenient": c.target.Lenient, "operation": operation}, &value)
	return value, err
}

func (c pageCall) list() (any, error) {
	var args operationArgs
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	if args.Operation == "count" {
		return c.inFrame("list", args.Operation, 0)
	}
	return c.inFrame("list", args.Operation, []string{})
}

func (c pageCall) state() (any, error) {
	return c.inFrame("state", "", map[string]string{"state": "detached", "why": "for its frame: " + string(errNoMatch)})
}

func (c pageCall) describePage() (any, error) {
	var value json.RawMessage
	err := c.agents.call(c.ctx, topOf(c.page), "page", nil, &value)
	return value, err
}

// whereElse returns the address of a frame, within the scope, in which a locator that found nothing would match.
func (c pageCall) whereElse() (any, error) {
	const maxFrames = 20
	looked := 0
	for _, session := range c.page.frameSessions() {
		for _, other := range framesOf(c.ctx, session) {
			if looked++; other.ID == c.page.frame() || looked > maxFrames || c.target == nil {
				continue
			}
			var count int
			f := &frame{tab: c.page, session: session, id: other.ID, parent: topOf(c.page)}
			if c.agents.call(c.ctx, f, "list", map[string]any{"steps": c.target.Steps, "operation": "count"}, &count) == nil && count > 0 {
				return cmp.Or(other.URL, "about:blank"), nil
			}
		}
	}
	return "", nil
}

// element hands a page-mode script the element itself, in its own world.
func (c pageCall) element() (any, error) {
	f, handle, err := c.find()
	if err != nil || c.drivesFromOutside() || f.parent != nil {
		return nil, err
	}
	node, err := c.agents.node(c.ctx, f, handle)
	if err != nil {
		return nil, err
	}
	resolved, err := devtools.Call(c.ctx, f.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node.BackendNodeID, ExecutionContextID: runtime.ExecutionContextID(c.host.shimWorld.Load())})
	if err != nil {
		return nil, err
	}
	return resolved.Object.ObjectID, nil
}

// evaluate runs the script's code in the main world of the very document that the agent has approved.
func (c pageCall) evaluate() (any, error) {
	var args struct {
		Code            string
		IsFunction, All bool
		Arg             json.RawMessage
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	f, subject := topOf(c.page), inject.OnPage
	var root, handle int
	var err error
	switch {
	case c.target != nil && args.All:
		if f, err = c.agents.reach(c.ctx, c.page, c.target); err == nil {
			subject, err = inject.OnElements, c.agents.call(c.ctx, f, "findAll", map[string]any{"steps": c.target.Steps}, &handle)
		}
	case c.target != nil:
		subject = inject.OnElement
		f, root, err = c.find()
	}
	if err == nil && root == 0 {
		err = c.agents.call(c.ctx, f, "root", nil, &root)
	}
	if err != nil {
		return nil, err
	}

	group := rand.Text()
	defer devtools.Post(f.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	objects, err := c.inMainWorld(f, root, handle, group)
	if isRefusal(err) {
		return nil, errDocumentGone
	} else if err != nil {
		return nil, err
	}
	if args.Arg == nil {
		args.Arg = json.RawMessage("null")
	}
	defer c.noteInput(f, "")() // the code may click
	value, err := callOn(c.ctx, f.session, objects[0], inject.Evaluation(args.Code, args.IsFunction, subject), []any{args.Arg, nil}, objects[1:]...)
	if isRefusal(err) {
		return nil, errors.New("the page went elsewhere while the code was running")
	}
	return value, err
}

// inMainWorld returns the element with the handle root, and after it those of the list, if that handle is not 0.
func (c pageCall) inMainWorld(f *frame, root, list int, group string) ([]runtime.RemoteObjectID, error) {
	first, err := c.agents.object(c.ctx, f, root, group)
	if err != nil {
		return nil, err
	}
	objects := []runtime.RemoteObjectID{first}
	if list != 0 {
		array, err := c.agents.object(c.ctx, f, list, group)
		if err != nil {
			return nil, err
		}
		items, err := devtools.Call(c.ctx, f.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: array, OwnProperties: new(true)})
		if err != nil {
			return nil, err
		}
		for _, item := range items.Result {
			if _, err := strconv.Atoi(item.Name); err == nil {
				objects = append(objects, item.Value.ObjectID)
			}
		}
	}
	// Each step is sent for all elements at once, since a list may have thousands.
	nodes := make([]*devtools.Pending[dom.DescribeNodeResult], len(objects))
	for i, object := range objects {
		nodes[i] = devtools.Send(f.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object})
	}
	resolved := make([]*devtools.Pending[dom.ResolveNodeResult], len(objects))
	for i, pending := range nodes {
		described, err := pending.Wait(c.ctx)
		if err != nil {
			return nil, err
		}
		resolved[i] = devtools.Send(f.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID, ObjectGroup: group})
	}
	for i, pending := range resolved {
		found, err := pending.Wait(c.ctx)
		if err != nil {
			return nil, err
		}
		objects[i] = found.Object.ObjectID
	}
	return objects, nil
}

// framesOf lists the frames of one process of a tab, or none if it does not answer.
func framesOf(ctx context.Context, session *devtools.Session) (frames []*cdp.Frame) {
	found, err := devtools.Call(ctx, session, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil
	}
	for trees := []*page.FrameTree{found.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
		frames = append(frames, trees[0].Frame)
	}
	return frames
}
