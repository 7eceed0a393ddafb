package executor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/script"
)

// maxShotSide is the longest picture that Chrome draws in one piece.
const maxShotSide = 16384

// Screenshot is what toHaveScreenshot has seen, to be compared with the one that is expected.
type Screenshot struct {
	// Name is as the script gave it, or else the assertion's number in the task, such as "1.png".
	Name string `json:"name"`
	PNG  []byte `json:"-"`
	// These are nil unless the script gave them.
	MaxDiffPixels     *int     `json:"maxDiffPixels"`
	MaxDiffPixelRatio *float64 `json:"maxDiffPixelRatio"`
	Threshold         *float64 `json:"threshold"`
}

// area returns the part of the page to draw: the locator's element, the whole page, or nil for what is in view.
func (c pageCall) area(fullPage bool) (*page.Viewport, error) {
	top, area := topOf(c.page), &page.Viewport{Scale: 1}
	if c.target == nil && fullPage {
		return area, c.agents.call(c.ctx, top, "showWholePage", map[string]any{"maxHeight": maxShotSide}, area)
	} else if c.target == nil {
		return nil, c.agents.call(c.ctx, top, "page", nil, nil) // which checks the scope
	}
	f, handle, err := c.find()
	if err != nil {
		return nil, err
	}
	if err := c.agents.use(c.ctx, f, handle, "box", nil, area); err != nil {
		return nil, err
	}
	corner, err := c.inWindow(f, point{area.X, area.Y}, false)
	if err != nil {
		return nil, err
	}
	var scrolled struct{ ScrollX, ScrollY float64 }
	err = c.agents.call(c.ctx, top, "page", nil, &scrolled)
	area.X, area.Y = corner.X+scrolled.ScrollX, corner.Y+scrolled.ScrollY
	return area, err
}

func (c pageCall) capture(area *page.Viewport) ([]byte, error) {
	params := page.CaptureScreenshotParams{OptimizeForSpeed: new(true)}
	if area != nil {
		params.CaptureBeyondViewport = new(true)
		params.Clip = &page.Viewport{X: area.X, Y: area.Y, Width: min(area.Width, maxShotSide), Height: min(area.Height, maxShotSide), Scale: 1}
	}
	shot, err := devtools.Call(c.ctx, c.page.session, page.CaptureScreenshot, params)
	return shot.Data, err
}

// drawFrame makes the page draw once, by taking a picture that nobody wants. A page that cannot is left as it is.
func (c pageCall) drawFrame() {
	ctx, cancel := context.WithTimeout(c.ctx, responsive)
	defer cancel()
	_, _ = devtools.Call(ctx, c.page.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(1)), OptimizeForSpeed: new(true)})
}

func (c pageCall) screenshot() (any, error) {
	var args struct {
		Name     string
		FullPage bool
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	area, err := c.area(args.FullPage)
	if err != nil {
		return nil, err
	}
	picture, err := c.capture(area)
	if err != nil {
		return nil, err
	}
	return nil, c.awaitInTask(c.ctx, func() error {
		if area != nil && max(area.Width, area.Height) > maxShotSide {
			c.task.warn("the screenshot %q is cut at %d pixels", args.Name, maxShotSide)
		}
		return c.task.attached.add(script.File{Name: strings.TrimSuffix(args.Name, ".png") + ".png", Format: "png", Content: picture})
	})
}

// nameSnapshot is asked once for each toHaveScreenshot, however often that then compares.
func (c pageCall) nameSnapshot() (any, error) {
	var args struct{ Name string }
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	if c.task.options.CompareScreenshot == nil {
		return nil, errors.New("it works only in a test suite, which keeps the expected picture")
	}
	if args.Name != "" {
		return args.Name, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.snapshots++
	return fmt.Sprintf("%d.png", c.snapshots), nil
}

// compare takes a picture only of a page that stands still: two in a row must be the same.
func (c pageCall) compare() (any, error) {
	var args struct {
		Screenshot
		FullPage bool
	}
	if err := c.decode(&args); err != nil || c.task.options.CompareScreenshot == nil {
		return nil, err
	}
	if err := c.agents.call(c.ctx, topOf(c.page), "holdStill", nil, nil); err != nil {
		return nil, err
	}
	area, err := c.area(args.FullPage)
	if err != nil {
		return nil, err
	}
	first, err := c.capture(area)
	if err != nil {
		return nil, err
	}
	if args.PNG, err = c.capture(area); err != nil {
		return nil, err
	}
	if !bytes.Equal(first, args.PNG) {
		return nil, obstacleError("the page keeps changing")
	}
	difference, err := c.task.options.CompareScreenshot(args.Screenshot)
	if err == nil && difference != "" {
		return nil, obstacleError(difference)
	}
	return nil, err
}
