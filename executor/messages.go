package executor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// scriptRun is what the script has said in one document.
type scriptRun struct {
	document int
	token    string
	// parts are the beginning of a long message, and size their length.
	parts   [][]byte
	size    int
	ready   bool
	started bool
	// status is that of the document, once the handler has started.
	status  int
	actions []inject.Action
	// turning is set once the handler has returned Feedwright.nextPage, and actedAt once its action has.
	turning bool
	actedAt time.Time

	ended    bool
	returned []byte
	err      error
	// parted is set if, after the end, the page has gone elsewhere and been answered.
	parted bool
}

func (r *scriptRun) end(returned []byte, err error) {
	r.ended, r.returned, r.err = true, returned, err
}

func (t *task) observe(event devtools.Event) {
	if t.observeDownload(event) {
		return
	}
	if answer, ok := devtools.Decode(event, fetch.RequestPaused); ok && t.run.started && isAttachment(answer) {
		t.downloads.expected++
	}
	if t.run.ended && t.run.started {
		// The report is settled, and keeps the page on which the handler ran.
		t.nav.observeLeaving(event)
		if answer, ok := devtools.Decode(event, fetch.RequestPaused); ok && !isRedirect(answer) {
			t.run.parted = true
		} else if committed, ok := devtools.Decode(event, page.FrameNavigated); ok && committed.Frame.ID == t.nav.frame {
			t.run.parted = true
		}
	} else if called, ok := devtools.Decode(event, runtime.BindingCalled); ok {
		if command, text, ok := inject.Open(called.Payload, t.run.token); ok && t.run.token != "" && !t.run.ended && called.Name == t.tab.name {
			t.assemble(command, text)
		}
	} else if dialog, ok := devtools.Decode(event, page.JavascriptDialogOpening); ok {
		verb := map[page.DialogType]string{page.DialogTypeAlert: "closed", page.DialogTypeBeforeunload: "accepted"}[dialog.Type]
		if verb == "" {
			verb = "declined"
		}
		t.journal.log(LogLine{Time: time.Now(), Message: fmt.Sprintf("%s the page's %s dialog: %s", verb, dialog.Type, dialog.Message)})
	} else {
		t.nav.observe(event)
	}
}

func (t *task) assemble(command inject.Command, text string) {
	// JSON spells a character of a request's body in up to six.
	const maxMessageSize = 6*script.MaxResultSize + 1<<20
	run := &t.run
	run.parts = append(run.parts, []byte(text))
	if run.size += len(text); run.size > maxMessageSize {
		run.end(nil, failure(script.CodeInvalidResult, "the script sent more than the limit of %d MiB", script.MaxResultSize>>20))
	} else if command != inject.Part {
		message := slices.Concat(run.parts...)
		run.parts, run.size = nil, 0
		if err := t.handle(command, message); err != nil {
			run.end(nil, failure(script.CodeScriptError, "the page or the script has changed built-ins that the runner needs: %v", err))
		}
	}
}

func (t *task) handle(command inject.Command, message []byte) error {
	switch command {
	case inject.Ready:
		t.run.ready = true
	case inject.Returned:
		if !t.run.started {
			return errors.New("a result came before the handler was called")
		}
		t.run.end(message, nil)
	case inject.Warning:
		t.warn("%s", cut(string(message), maxLineSize))
	case inject.Logs:
		return decodeFor(message, t.journal.logBundle)
	case inject.Progress:
		return decodeFor(message, t.journal.report)
	case inject.Fetch:
		return decodeFor(message, t.fetches.start)
	case inject.Act:
		return decodeFor(message, func(a inject.Action) { t.run.actions = append(t.run.actions, a) })
	case inject.Step:
		t.tap.note("step", string(message))
	case inject.Downloading:
		if t.run.started {
			t.downloads.expected++
		}
	case inject.Stumbled:
		return decodeFor(message, func(f inject.Failure) { t.warn("the script threw after it had registered its handler: %s", f.Message) })
	case inject.Threw:
		return decodeFor(message, func(f inject.Failure) { t.run.end(nil, t.thrown(f)) })
	case inject.Unencodable:
		return decodeFor(message, func(f inject.Failure) {
			t.run.end(nil, failure(script.CodeInvalidResult, "the handler's result cannot be kept as JSON: %s", f.Message))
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

// outcome turns the end of the script's run into the task's result.
func (t *task) outcome() error {
	if t.run.err != nil {
		return t.run.err
	}
	result, err := t.call.DecodeResult(t.run.returned)
	if err != nil {
		return err
	}
	result.Warnings = append(t.result.Warnings, result.Warnings...)
	t.result.Result = result
	return nil
}
