package devtools_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// pipe is a transport whose other end is the test.
type pipe struct{ toBrowser, fromBrowser chan *cdproto.Message }

func (p pipe) Read(_ context.Context, into *cdproto.Message) error {
	message, open := <-p.fromBrowser
	if !open {
		return io.EOF
	}
	*into = *message
	return nil
}

func (p pipe) Write(_ context.Context, message *cdproto.Message) error {
	p.toBrowser <- message
	return nil
}

func (p pipe) Close() error { return nil }

var ping = cdp.Command[cdp.Empty, cdp.Empty]{Method: "Test.ping"}

func TestEventsOfEveryKindKeepTheirOrderAndComeBeforeALaterReply(t *testing.T) {
	browser := pipe{make(chan *cdproto.Message, 1), make(chan *cdproto.Message, 2000)}
	conn := devtools.NewConn(browser, func(devtools.Event) {})
	var heard, sent []string
	tab := conn.Adopt("tab", func(event devtools.Event) { heard = append(heard, event.Method) })
	pending := devtools.Send(tab, ping, cdp.Empty{})
	for i := range 1000 {
		sent = append(sent, []string{"Page.", "Runtime.", "Fetch."}[i*i%3]+strconv.Itoa(i))
		browser.fromBrowser <- &cdproto.Message{SessionID: "tab", Method: cdproto.MethodType(sent[i])}
	}
	browser.fromBrowser <- &cdproto.Message{SessionID: "another", Method: "Page.other"}
	browser.fromBrowser <- &cdproto.Message{SessionID: "tab", ID: (<-browser.toBrowser).ID, Result: []byte("{}")}
	if _, err := pending.Wait(t.Context()); err != nil || !slices.Equal(heard, sent) {
		t.Errorf("error %v; %d of %d events were heard, in order: %t", err, len(heard), len(sent), slices.Equal(heard, sent))
	}
	close(browser.fromBrowser)
	conn.Close()
}

func TestACallEndsWithItsTabOrItsBrowser(t *testing.T) {
	browser := pipe{make(chan *cdproto.Message, 3), make(chan *cdproto.Message, 2)}
	conn := devtools.NewConn(browser, func(devtools.Event) {})
	calls := map[error]*devtools.Pending[cdp.Empty]{}
	for id, want := range map[target.SessionID]error{"crashed": devtools.ErrTabCrashed, "closed": devtools.ErrTabClosed, "other": devtools.ErrBrowserGone} {
		calls[want] = devtools.Send(conn.Adopt(id, func(devtools.Event) {}), ping, cdp.Empty{})
	}
	browser.fromBrowser <- &cdproto.Message{SessionID: "crashed", Method: "Inspector.targetCrashed"}
	browser.fromBrowser <- &cdproto.Message{Method: "Target.detachedFromTarget", Params: []byte(`{"sessionId":"closed"}`)}
	close(browser.fromBrowser)
	for want, call := range calls {
		if _, err := call.Wait(t.Context()); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	conn.Close()
}
