package executor

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// reactionTime is how soon after input, or after the answer to its request, the page's next request counts as caused by it.
const reactionTime = 100 * time.Millisecond

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// aimed is where a pointer reaches an element: in its frame, and in the window.
type aimed struct {
	frame        *frame
	handle       int
	local, outer point
	link         string
}

type aiming struct {
	Position *point
	Force    bool
	Attempt  int
	enabled  bool
}

func (c pageCall) aim(target *inject.Target, how aiming) (a aimed, err error) {
	c.target = target
	if a.frame, a.handle, err = c.find(); err != nil {
		return a, err
	}
	var found struct {
		Point point
		Link  any // of an SVG link it is no text
	}
	err = c.agents.call(c.ctx, a.frame, "aim", map[string]any{"handle": a.handle, "position": how.Position, "force": how.Force, "enabled": how.enabled, "attempt": how.Attempt}, &found)
	if err != nil {
		return a, err
	}
	a.link, _ = found.Link.(string)
	a.local = found.Point
	a.outer, err = c.inWindow(a.frame, found.Point, true)
	return a, err
}

// inWindow turns a point of a frame into one of the window.
func (c pageCall) inWindow(f *frame, p point, mustReach bool) (point, error) {
	for ; f.parent != nil; f = f.parent {
		if err := c.agents.call(c.ctx, f.parent, "throughFrame", map[string]any{"handle": f.element, "point": p, "mustReach": mustReach}, &p); err != nil {
			return p, err
		}
	}
	return p, nil
}

// moveOnto moves the pointer, and checks that it is still on the element then.
func (c pageCall) moveOnto(a aimed, event input.DispatchMouseEventParams, force bool) error {
	event.Type, event.X, event.Y = "mouseMoved", a.outer.X, a.outer.Y
	c.update(c.page, func(p *pageState) { p.pointer = a.outer })
	if err := devtools.Do(c.ctx, c.page.session, input.DispatchMouseEvent, event); err != nil {
		return err
	}
	return c.agents.call(c.ctx, a.frame, "confirm", map[string]any{"handle": a.handle, "point": a.local, "force": force}, nil)
}

var buttonMasks = map[input.MouseButton]int64{"left": 1, "right": 2, "middle": 4}

// pointer hovers, or clicks ClickCount times.
func (c pageCall) pointer() (any, error) {
	var args struct {
		aiming
		Button     input.MouseButton
		ClickCount int64
		Modifiers  []string
		Delay      float64
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	button := cmp.Or(args.Button, "left")
	if buttonMasks[button] == 0 {
		return nil, fmt.Errorf("%q is no button: choose left, right or middle", button)
	}
	held, release, err := modifierEvents(args.Modifiers)
	if err != nil {
		return nil, err
	}
	c.inputTurn.Lock()
	defer c.inputTurn.Unlock()
	args.enabled = args.ClickCount > 0
	a, err := c.aim(c.target, args.aiming)
	if err != nil {
		return nil, err
	}
	event := input.DispatchMouseEventParams{X: a.outer.X, Y: a.outer.Y}
	if len(held) > 0 {
		event.Modifiers = held[len(held)-1].Modifiers
	}
	if err := c.moveOnto(a, event, args.Force); err != nil || args.ClickCount == 0 {
		return nil, err
	}

	defer c.noteInput(a.frame, a.link)()
	var batch devtools.Batch
	c.addKeys(&batch, held)
	event.Button = button
	for event.ClickCount = 1; event.ClickCount <= min(args.ClickCount, 10); event.ClickCount++ {
		event.Type, event.Buttons = "mousePressed", buttonMasks[button]
		devtools.Add(&batch, c.page.session, input.DispatchMouseEvent, event)
		c.pause(args.Delay)
		event.Type, event.Buttons = "mouseReleased", 0
		devtools.Add(&batch, c.page.session, input.DispatchMouseEvent, event)
	}
	c.addKeys(&batch, release)
	return nil, c.finishInput(a.frame, &batch)
}

// finishInput waits until the page has taken the input, and until a navigation that it set off has brought its page.
func (c pageCall) finishInput(f *frame, batch *devtools.Batch) error {
	if err := batch.Wait(c.ctx); err != nil {
		if isLoss(err) && c.page != c.tab {
			return nil // the click closed its pop-up
		}
		return err
	}
	if c.drivesFromOutside() || f.parent != nil {
		c.awaitNavigation(f)
	}
	return nil
}

func (c pageCall) pause(milliseconds float64) {
	if milliseconds <= 0 {
		return
	}
	select {
	case <-time.After(time.Duration(milliseconds * float64(time.Millisecond))):
	case <-c.ctx.Done():
	}
}

func (c pageCall) addKeys(batch *devtools.Batch, events []input.DispatchKeyEventParams) {
	for _, event := range events {
		devtools.Add(batch, c.page.session, input.DispatchKeyEvent, event)
	}
}

// noteInput tells the task that the script is about to give input. The function that it returns tells that this is over.
func (d *driver) noteInput(f *frame, link string) (over func()) {
	d.inTask(func() { d.task.observeInput(link) })
	return func() { d.awaitReaction(f) }
}

// awaitReaction tells the task when the frame has had its time to react, or has gone.
func (d *driver) awaitReaction(f *frame) {
	d.spawn(func() {
		var downloads []string
		if d.agents.known(f.id).object != "" { // a new page has nothing to react to
			_ = d.agents.call(d.ctx, f, "awaitReaction", map[string]any{"handle": 0, "ms": reactionTime.Milliseconds()}, &downloads)
		}
		d.inTask(func() {
			d.task.clicks.noteReaction()
			for i := 0; i < len(downloads) && d.host != d.tab; i++ { // in page mode the shim announces them
				d.task.downloads.announce(downloads[i])
			}
		})
	})
}

func (c pageCall) drag() (any, error) {
	var args struct {
		aiming
		To                             *inject.Target
		SourcePosition, TargetPosition *point
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	c.inputTurn.Lock()
	defer c.inputTurn.Unlock()
	destination := c
	if destination.target = args.To; args.To != nil { // it must be there before anything is picked up
		if _, _, err := destination.find(); err != nil {
			return nil, fmt.Errorf("for where it goes: %w", err)
		}
	}
	args.Position = args.SourcePosition
	from, err := c.aim(c.target, args.aiming)
	if err == nil {
		err = c.moveOnto(from, input.DispatchMouseEventParams{}, args.Force)
	}
	if err != nil {
		return nil, err
	}
	defer c.noteInput(from.frame, "")()
	session := c.page.session
	mouse := input.DispatchMouseEventParams{Type: "mousePressed", X: from.outer.X, Y: from.outer.Y, Button: "left", Buttons: 1, ClickCount: 1}
	c.update(c.page, func(p *pageState) { p.dragged = nil })
	var batch devtools.Batch
	devtools.Add(&batch, session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	devtools.Add(&batch, session, input.DispatchMouseEvent, mouse)
	defer devtools.Post(session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	if err := batch.Wait(c.ctx); err != nil {
		return nil, err
	}
	args.Position, args.Attempt = args.TargetPosition, 0
	to, err := c.aim(args.To, args.aiming)
	if err != nil {
		mouse.Type, mouse.Buttons = "mouseReleased", 0
		devtools.Post(session, input.DispatchMouseEvent, mouse)
		return nil, fmt.Errorf("for where it goes: %w", err)
	}
	return nil, c.dropAt(from.frame, to.outer, mouse)
}

// dropAt moves the pressed mouse and lets go. A drag that the browser itself draws needs events of its own.
func (c pageCall) dropAt(source *frame, to point, mouse input.DispatchMouseEventParams) error {
	session := c.page.session
	mouse.Type, mouse.X, mouse.Y = "mouseMoved", to.X, to.Y
	c.update(c.page, func(p *pageState) { p.pointer = to })
	var began bool
	if err := devtools.Do(c.ctx, session, input.DispatchMouseEvent, mouse); err != nil {
		return err
	}
	if err := c.agents.call(c.ctx, source, "dragBegan", nil, &began); err != nil {
		return errors.New(err.Error()) // no obstacle, since a second try would drag twice
	}
	var data *input.DragData
	var batch devtools.Batch
	if began && c.awaitState(c.page, responsive, func(p *pageState) bool { data = p.dragged; return data != nil }) {
		for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
			devtools.Add(&batch, session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: to.X, Y: to.Y, Data: data})
		}
		return batch.Wait(c.ctx)
	}
	devtools.Add(&batch, session, input.DispatchMouseEvent, mouse) // many pages take the first move only as the start
	mouse.Type, mouse.Buttons = "mouseReleased", 0
	devtools.Add(&batch, session, input.DispatchMouseEvent, mouse)
	return batch.Wait(c.ctx)
}

func (c pageCall) wheel() (any, error) {
	var args struct{ DeltaX, DeltaY float64 }
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	if _, err := c.describePage(); err != nil { // which checks the scope
		return nil, err
	}
	var at point
	c.update(c.page, func(p *pageState) { at = p.pointer })
	defer c.noteInput(topOf(c.page), "")()
	err := devtools.Do(c.ctx, c.page.session, wheel, wheelParams{"mouseWheel", at.X, at.Y, args.DeltaX, args.DeltaY})
	if err == nil {
		c.drawFrame() // a page learns of a scroll with its next frame, which a busy machine may never draw unasked
	}
	return nil, err
}

// focusedFrame returns the frame to which keys would go, if it and all around it are within the scope.
func (c pageCall) focusedFrame() (*frame, error) {
	for f := topOf(c.page); ; {
		var handle int
		err := c.agents.call(c.ctx, f, "focusedFrame", nil, &handle)
		if err != nil || handle == 0 {
			return f, err
		}
		if f, err = c.agents.enter(c.ctx, f, handle); err != nil {
			return nil, err
		}
	}
}

// keys presses Key, or types Text key by key: in the locator's element, or wherever the focus is.
func (c pageCall) keys() (any, error) {
	var args struct {
		Key, Text string
		Delay     float64
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	var chord []input.DispatchKeyEventParams
	if args.Key != "" {
		var err error
		if chord, err = keyEvents(args.Key); err != nil {
			return nil, err
		}
	}
	c.inputTurn.Lock()
	defer c.inputTurn.Unlock()
	if c.target != nil {
		f, handle, err := c.find()
		if err != nil {
			return nil, err
		}
		if err := c.agents.use(c.ctx, f, handle, "focusForKeys", nil, nil); err != nil {
			return nil, err
		}
	}
	f, err := c.focusedFrame()
	if err != nil {
		return nil, err
	}
	defer c.noteInput(f, "")()
	var batch devtools.Batch
	c.addKeys(&batch, chord)
	for _, letter := range strings.ReplaceAll(args.Text, "\n", "\r") {
		if key := kb.Keys[letter]; key == nil || letter > '~' || letter == '\t' { // a tab would take the rest of the text elsewhere
			devtools.Add(&batch, c.page.session, input.InsertText, input.InsertTextParams{Text: string(letter)})
		} else if events, err := keyEvents(string(letter)); err == nil {
			c.addKeys(&batch, events)
		}
		if err := batch.Wait(c.ctx); err != nil {
			return nil, err
		}
		c.pause(args.Delay)
	}
	return nil, c.finishInput(f, &batch)
}

func (c pageCall) fill() (any, error) {
	var args struct {
		Text     string `json:"text"`
		Choosing bool   `json:"choosing"`
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	c.inputTurn.Lock()
	defer c.inputTurn.Unlock()
	f, handle, err := c.find()
	if err != nil {
		return nil, err
	}
	defer c.noteInput(f, "")()
	var mustType bool
	if err := c.agents.use(c.ctx, f, handle, "beginFill", args, &mustType); err != nil || !mustType {
		return nil, err
	}
	var batch devtools.Batch
	if args.Text == "" {
		erase, _ := keyEvents("Delete") // it is a key
		c.addKeys(&batch, erase)
	} else {
		devtools.Add(&batch, c.page.session, input.InsertText, input.InsertTextParams{Text: args.Text})
	}
	if err := batch.Wait(c.ctx); err != nil {
		return nil, err
	}
	if err := c.agents.use(c.ctx, f, handle, "endFill", args, nil); !errors.Is(err, errDocumentGone) {
		return nil, err
	}
	return nil, nil //nolint:nilnil // the text has sent the page elsewhere
}
