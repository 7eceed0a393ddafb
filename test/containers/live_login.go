package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/internal/task"
)

// liveView is the console's side of a live login.
type liveView struct {
	conn *websocket.Conn
	// url is the page's address, and shown says that a picture has come since it changed.
	url          string
	shown, saved bool
}

func (v *liveView) do(ctx context.Context, gestures ...executor.Gesture) error {
	for _, gesture := range gestures {
		if err := wsjson.Write(ctx, v.conn, gesture); err != nil {
			return err
		}
	}
	return nil
}

// await reads the server's messages until reached is true.
func (v *liveView) await(ctx context.Context, reached func() bool) error {
	for !reached() {
		kind, content, err := v.conn.Read(ctx)
		if err != nil {
			return fmt.Errorf("the live view, at %s: %w", v.url, err)
		}
		if kind == websocket.MessageBinary {
			v.shown = true
			continue
		}
		var message struct {
			State *executor.ViewState
			Done  bool
			Ended string
		}
		if err := json.Unmarshal(content, &message); err != nil {
			return err
		}
		if message.Ended != "" {
			return fmt.Errorf("the live view ended: %s", message.Ended)
		}
		if message.State != nil && message.State.URL != v.url {
			v.url, v.shown = message.State.URL, false
		}
		v.saved = message.Done
	}
	return nil
}

func (t *trial) logInLive(ctx context.Context, sandboxed bool) error {
	// A new profile each time, so that only this login can make the task succeed.
	t.profile = fmt.Sprint("sandbox-", sandboxed)
	if _, err := t.compose(ctx, "exec", "-T", "server", "feedwright", "profile", "set", t.profile); err != nil {
		return err
	}
	if err := t.readOrders(ctx, task.Failed); err != nil {
		return err
	}
	conn, _, err := websocket.Dial(ctx, t.server.url+"/profiles/live?name="+t.profile, &websocket.DialOptions{HTTPHeader: t.server.header}) //nolint:bodyclose // Dial closes it
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // the login has been judged by then
	conn.SetReadLimit(-1)
	view := &liveView{conn: conn}

	// The fragment gives that field the focus.
	if err := view.do(ctx, executor.Gesture{Action: executor.GestureOpen, Text: "http://" + demoshop.Host + "/login#username"}); err != nil {
		return err
	}
	if err := view.await(ctx, func() bool { return strings.Contains(view.url, "/login") && view.shown }); err != nil {
		return err
	}
	if err := t.checkConfinement(ctx, t.name+"-server-1", sandboxed); err != nil {
		return err
	}
	if err := view.do(ctx,
		executor.Gesture{Action: executor.GestureInsert, Text: demoshop.Username}, executor.Gesture{Action: executor.GestureKey, Text: "Tab"},
		executor.Gesture{Action: executor.GestureInsert, Text: demoshop.Password}, executor.Gesture{Action: executor.GestureKey, Text: "Enter"},
	); err != nil {
		return err
	}
	if err := view.await(ctx, func() bool { return strings.Contains(view.url, "/orders") }); err != nil {
		return err
	}
	if err := view.do(ctx, executor.Gesture{Action: executor.GestureDone}); err != nil {
		return err
	}
	if err := view.await(ctx, func() bool { return view.saved }); err != nil {
		return err
	}
	return t.readOrders(ctx, task.Succeeded)
}

// readOrders runs a script that needs the login.
func (t *trial) readOrders(ctx context.Context, want task.Status) error {
	var report task.Report
	if err := t.server.call(ctx, http.MethodPost, "/tasks", map[string]any{"script": "Demo shop: orders", "profile": t.profile}, &report); err != nil {
		return err
	}
	if err := t.server.call(ctx, http.MethodGet, "/tasks/"+report.TaskID+"?wait=2m", nil, &report); err != nil {
		return err
	}
	if report.Status != want || want == task.Failed && report.Error.Code != "blocked" {
		return fmt.Errorf("the task for the orders is %s (%s), want %s", report.Status, report.Summary().Message, want)
	}
	note("a worker's task for the orders has %s", report.Status)
	return nil
}
