package executor

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/heap"
	"github.com/feedwright/feedwright/script"
)

// scriptRun is what the script has said in one document.
type scriptRun struct {
	document int
	token    string
	// parts are the beginning of a long message.
	parts   []byte
	ready   bool
	started bool
	// status is that of the document, once the handler has started.
	status int
	// turn is a request for Feedwright.nextPage that has not been answered.
	turn *inject.Turn
	// turning is set once the handler has returned Feedwright.nextPage, and actedAt once its action has.
	turning bool
	actedAt time.Time
	// gaveInput is set once the handler, or since its turn began the action, has clicked or typed.
	gaveInput bool

	// returned is set once the handler has returned its result. What it left running is then in work.
	returned bool
	result   []byte
	work     inject.Work
	err      error
}

func (r *scriptRun) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *scriptRun) ended() bool { return r.returned || r.err != nil }

func (t *task) observe(event devtools.Event) {
	if event.Local != nil {
		event.Local()
		return
	}
	if t.observeDownload(event) || t.observeDialog(event) {
		return
	}
	if called, ok := devtools.Decode(event, runtime.BindingCalled); ok {
		if command, text, ok := inject.Split(called.Payload, t.run.token); ok && t.run.token != "" && t.run.err == nil && called.Name == t.host.name {
			t.assemble(command, text)
		}
		return
	}
	if t.run.err != nil && t.run.started {
		return // the report keeps the page on which the handler failed
	}
	documents := t.nav.documents
	t.nav.observe(event)
	if t.nav.documents != documents {
		t.clicks = clickRequests{}
	}
	t.observeAsking(event)
	t.observeRequest(event)
}

func (t *task) assemble(command inject.Command, text string) {
	// JSON spells a character of a request's body in up to six.
	const maxMessageSize = 6*script.MaxResultSize + 1<<20
	run := &t.run
	if command == inject.Size {
		size, _ := strconv.Atoi(text) // without it, the buffer grows as the parts come
		heap.Reclaim(size)
		run.parts = make([]byte, 0, max(0, min(size, script.MaxResultSize)))
		return
	}
	if run.parts = append(run.parts, text...); len(run.parts) > maxMessageSize {
		run.fail(failure(script.CodeInvalidResult, "the script sent more than the limit of %d MiB", script.MaxResultSize>>20))
	} else if command != inject.Part {
		message := run.parts
		run.parts = nil
		if err := t.handle(command, message); err != nil {
			run.fail(failure(script.CodeScriptError, "the page or the script has changed built-ins that the runner needs: %v", err))
		}
	}
}

func (t *task) handle(command inject.Command, message []byte) error {
	switch command {
	case inject.Ready:
		t.run.ready = true
		t.nav.document.noteRefresh(string(message))
	case inject.Returned:
		if !t.run.started {
			return errors.New("a result came before the handler was called")
		}
		t.run.returned, t.run.result = true, message
	case inject.Working:
		return decodeFor(message, func(w inject.Work) { t.run.work = w })
	case inject.Input:
		t.observeInput(string(message))
	case inject.Reacted:
		t.clicks.noteReaction()
	case inject.Warning:
		t.warn("%s", cut(string(message), maxLineSize))
	case inject.Logs:
		return decodeFor(message, t.journal.logBundle)
	case inject.Progress:
		return decodeFor(message, t.journal.report)
	case inject.Fetch:
		return decodeFor(message, t.startFetch)
	case inject.Abort:
		return decodeFor(message, t.fetches.abort)
	case inject.Value:
		return decodeFor(message, t.changeValue)
	case inject.Style:
		t.styleDrivenPages(string(message))
	case inject.Calling, inject.Turning:
		if t.driver == nil {
			return errors.New("a call came from a script that has no Feedwright global")
		} else if command == inject.Turning {
			return decodeFor(message, func(turn inject.Turn) { t.run.turn = &turn })
		}
		return decodeFor(message, t.driver.start)
	case inject.Acted:
		t.run.actedAt = time.Now()
	case inject.Answered:
		return decodeFor(message, t.noteDialog)
	case inject.Step:
		t.noteStep(string(message))
	case inject.Downloading:
		t.downloads.announce(string(message))
	case inject.ThrewLate:
		return decodeFor(message, func(f inject.Failure) { t.warn("the script threw after it had registered its handler: %s", f.Message) })
	case inject.Threw:
		return decodeFor(message, func(f inject.Failure) { t.run.fail(t.thrown(f)) })
	case inject.Unencodable:
		return decodeFor(message, func(f inject.Failure) {
			t.run.fail(failure(script.CodeInvalidResult, "the handler's result cannot be kept as JSON: %s", f.Message))
		})
	default:
		return fmt.Errorf("unknown message %q", command)
	}
	return nil
}

func decodeFor[T any](message []byte, use func(T)) error {
	var value T
	if err := json.Unmarshal(message, &value); err != nil {
		return err
	}
	use(value)
	return nil
}

// keepResult makes what the handler returned the task's result. It stays there if the task then fails.
func (t *task) keepResult() error {
	size := len(t.run.result)
	heap.Reclaim(size)
	result, err := t.call.DecodeResult(t.run.result)
	t.run.result = nil
	heap.Reclaim(size)
	if err != nil {
		return err
	}
	result.Warnings = append(t.result.Warnings, result.Warnings...)
	t.result.Result = result
	return nil
}
