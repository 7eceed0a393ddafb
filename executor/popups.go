package executor

import (
	"context"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// watchPopups hears the browser's own events. A pop-up belongs to the tab that opened it, and goes with its task.
func (b *browser) watchPopups(event devtools.Event) {
	if destroyed, ok := devtools.Decode(event, target.TargetDestroyed); ok {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.owners, destroyed.TargetID)
		return
	}
	created, ok := devtools.Decode(event, target.TargetCreated)
	if !ok || created.TargetInfo.OpenerID == "" {
		return
	}
	popup := created.TargetInfo.TargetID
	b.mu.Lock()
	defer b.mu.Unlock()
	switch owner := b.owners[created.TargetInfo.OpenerID]; {
	case owner != nil:
		b.owners[popup] = owner
		if owner.kind.identity.key.guest {
			owner.unwipeable.Store(true) // its requests are not seen, so nobody knows what it stored
		}
		if !owner.kind.personal {
			b.background.Go(func() { b.answerDialogs(popup, owner) })
		}
	case b.process != nil: // its opener is being closed; in another's browser it could be theirs
		devtools.Post(b.conn.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: popup})
	}
}

// answerDialogs is needed because a pop-up's dialog stops the process that it shares with its opener.
func (b *browser) answerDialogs(popup target.ID, owner *tab) {
	_ = b.withinTimeout(func(ctx context.Context) error { // it may have closed itself
		attached := make(chan *devtools.Session, 1)
		session, err := b.conn.Attach(ctx, popup, func(event devtools.Event) {
			if dialog, ok := devtools.Decode(event, page.JavascriptDialogOpening); ok {
				session := <-attached // there by now, since dialogs are reported only once enabled
				attached <- session
				owner.answerDialog(session, dialog)
			}
		})
		if err == nil {
			attached <- session
			devtools.Post(session, page.Enable, page.EnableParams{})
		}
		return err
	})
}

func (b *browser) adopt(id target.ID, owner *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.owners[id] = owner
}

// disown forgets a tab's pop-ups, and the tab itself if it is closing. It returns the pop-ups.
func (b *browser) disown(t *tab, closing bool) (popups []target.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, owner := range b.owners {
		if owner == t && id != t.id {
			popups = append(popups, id)
			delete(b.owners, id)
		}
	}
	if closing {
		delete(b.owners, t.id)
	}
	return popups
}

func (b *browser) closePopups(t *tab) {
	for _, id := range b.disown(t, false) {
		_, _ = ask(b, target.CloseTarget, target.CloseTargetParams{TargetID: id}) // it may have closed itself
	}
}
