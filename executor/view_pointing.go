package executor

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/feedwright/feedwright/inject"
)

const (
	pointingTimeout = 15 * time.Second
	// maxQuestions may wait for their answers. A viewer asks one at a time.
	maxQuestions = 4
)

// answerPointing answers questions apart from the other gestures, since a page that shows a dialog answers none.
func (v *view) answerPointing(ctx context.Context) (ask func(Gesture), stop func()) {
	if v.viewer.OnPointed == nil {
		return func(Gesture) {}, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	questions := make(chan Gesture, maxQuestions)
	var answering sync.WaitGroup
	answering.Go(func() {
		for g := range questions {
			v.viewer.OnPointed(v.point(ctx, g))
		}
	})
	ask = func(g Gesture) {
		select {
		case questions <- g:
		default:
			v.viewer.OnPointed(nil)
		}
	}
	return ask, func() {
		cancel()
		close(questions)
		answering.Wait()
	}
}

// point sends the code that answers only to a document that lacks it, since each move of the mouse is a question.
func (v *view) point(ctx context.Context, g Gesture) json.RawMessage {
	w, _ := v.front()
	if w == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, pointingTimeout)
	defer cancel()
	for _, withCode := range []bool{false, true} {
		var answer json.RawMessage
		source := inject.Pointing(g.Question, g.X*float64(v.size.Width), g.Y*float64(v.size.Height), withCode)
		if w.evaluateAside(ctx, w.session, w.frame(), source, &answer) != nil {
			return nil // the page may be left at any time
		}
		if string(answer) != "null" {
			return answer
		}
	}
	return nil
}
