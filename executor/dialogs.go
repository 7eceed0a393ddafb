package executor

import (
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// dialogClosed is our own event.
var dialogClosed = cdp.Event[closedDialog]{Method: "Feedwright.dialogClosed"}

// closedDialog is what a page asked, and what it was told.
type closedDialog struct {
	Type     page.DialogType
	Message  string
	Accepted bool
	// Unanswered marks a question to the handler for which the script has no answer.
	Unanswered bool
}

// answerDialog closes a dialog of the tab, or of its pop-up in session. The script's own never get here: the shim declines them.
func (t *tab) answerDialog(session *devtools.Session, dialog page.EventJavascriptDialogOpening) {
	closed := closedDialog{Type: dialog.Type, Message: dialog.Message, Accepted: dialog.Type == page.DialogTypeBeforeunload}
	question := dialog.Type == page.DialogTypeConfirm || dialog.Type == page.DialogTypePrompt
	if answer := t.dialogAnswer.Load(); question && answer != nil {
		closed.Accepted, closed.Unanswered = *answer == script.AnswerAccept, *answer == ""
	}
	if d := t.driver.Load(); d != nil && question && !closed.Accepted {
		d.tell(t, inject.PageEvent{Kind: "declined", Message: dialog.Message}, nil)
	}
	t.closeDialog(session, closed, dialog.DefaultPrompt)
}

func (t *tab) closeDialog(session *devtools.Session, closed closedDialog, text string) {
	t.events.Put(devtools.Encode(dialogClosed, closed))
	devtools.Post(session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: closed.Accepted, PromptText: text})
}

// dismiss declines every question but "leave this page?".
func dismiss(session *devtools.Session, dialog page.EventJavascriptDialogOpening) {
	devtools.Post(session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: dialog.Type == page.DialogTypeBeforeunload})
}

// observeDialog reports whether event is about one.
func (t *task) observeDialog(event devtools.Event) bool {
	dialog, ok := devtools.Decode(event, dialogClosed)
	if ok {
		t.noteDialog(dialog)
	}
	return ok
}

func (t *task) noteDialog(dialog closedDialog) {
	verb := "declined"
	if dialog.Type == page.DialogTypeAlert {
		verb = "closed"
	} else if dialog.Accepted {
		verb = "accepted"
	}
	t.journal.log(LogLine{Time: time.Now(), Message: fmt.Sprintf("%s the page's %s dialog: %s", verb, dialog.Type, dialog.Message)})
	if dialog.Unanswered {
		t.run.fail(failure(script.CodeDialog, "the page asked a question that the script does not answer, so it was declined. To answer it, add // @feedwright-dialogs accept (or dismiss) to the script. The question: %s", dialog.Message))
	}
}
