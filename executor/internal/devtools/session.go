package devtools

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Event is a notification from the browser, not yet decoded.
type Event struct {
	Method string
	params jsonv2.Value
	// Local, if set, makes this no event of the browser's, but work that must keep its place among them.
	Local func()
}

// Listener receives a session's events on the goroutine that reads the
// connection. It may [Post], and must never wait.
type Listener func(Event)

// Decode returns the parameters of e if e is of the given kind.
func Decode[E any](e Event, kind cdp.Event[E]) (params E, ok bool) {
	if e.Method != kind.Method {
		return params, false
	}
	return params, len(e.params) == 0 || jsonv2.Unmarshal(e.params, &params, chromedp.DefaultUnmarshalOptions) == nil
}

// DecodeInto is for parameters that several kinds of event share.
func (e Event) DecodeInto(params any) error {
	return jsonv2.Unmarshal(e.params, params, chromedp.DefaultUnmarshalOptions)
}

// Encode makes up an event.
func Encode[E any](kind cdp.Event[E], params E) Event {
	encoded, _ := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions) // the protocol's own types always encode
	return Event{Method: kind.Method, params: encoded}
}

// Session talks to the browser or to one of its tabs.
type Session struct {
	conn    *Conn
	id      target.SessionID
	listen  Listener
	life    context.Context
	end     context.CancelCauseFunc
	waiting map[int64]chan *cdproto.Message // guarded by conn.mu
}

func newSession(conn *Conn, id target.SessionID, listen Listener) *Session {
	life, end := context.WithCancelCause(context.Background())
	return &Session{conn: conn, id: id, listen: listen, life: life, end: end, waiting: map[int64]chan *cdproto.Message{}}
}

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Life ends with the session.
func (s *Session) Life() context.Context { return s.life }

// Err says why the session ended, or is nil.
func (s *Session) Err() error { return context.Cause(s.life) }

// Detach ends the session, and leaves its target as it is.
func (s *Session) Detach() {
	Post(s.conn.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.id})
}

func (s *Session) send(method string, params any, reply chan *cdproto.Message) (int64, error) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return 0, fmt.Errorf("encoding %s: %w", method, err)
	}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if err := s.Err(); err != nil {
		return 0, err
	}
	s.conn.lastID++
	id := s.conn.lastID
	if reply != nil {
		s.waiting[id] = reply
	}
	s.conn.outbox.Put(&cdproto.Message{ID: id, SessionID: s.id, Method: cdproto.MethodType(method), Params: encoded})
	return id, nil
}

// Pending is a command that has been sent and whose reply may still be awaited.
type Pending[R any] struct {
	session *Session
	method  string
	id      int64
	reply   chan *cdproto.Message
	err     error
}

// Send sends a command without waiting, so that several can be under way at once.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) *Pending[R] {
	p := &Pending[R]{session: s, method: command.Method, reply: make(chan *cdproto.Message, 1)}
	p.id, p.err = s.send(command.Method, params, p.reply)
	return p
}

// Wait returns the reply. A refusal by the browser wraps [*cdproto.Error].
func (p *Pending[R]) Wait(ctx context.Context) (result R, err error) {
	if p.err != nil {
		return result, p.err
	}
	var message *cdproto.Message
	select {
	case message = <-p.reply:
	case <-p.session.Done():
		return result, p.session.Err()
	case <-ctx.Done():
		p.session.conn.mu.Lock()
		delete(p.session.waiting, p.id)
		p.session.conn.mu.Unlock()
		return result, context.Cause(ctx)
	}
	if message.Error != nil {
		return result, fmt.Errorf("%s: %w", p.method, message.Error)
	}
	if err := jsonv2.Unmarshal(message.Result, &result, chromedp.DefaultUnmarshalOptions); err != nil {
		return result, fmt.Errorf("decoding the reply to %s: %w", p.method, err)
	}
	return result, nil
}

// Call sends a command and waits for its reply.
func Call[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Wait(ctx)
}

// Do is [Call] for a command whose reply says nothing.
func Do[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}

// Post sends a command whose outcome does not matter, because its subject may be gone by then.
func Post[P, R any](s *Session, command cdp.Command[P, R], params P) {
	_, _ = s.send(command.Method, params, nil)
}

// Batch is a run of commands that are sent at once and checked together.
type Batch struct {
	waits []func(context.Context) error
}

// Add sends a command as part of b.
func Add[P, R any](b *Batch, s *Session, command cdp.Command[P, R], params P) {
	pending := Send(s, command, params)
	b.waits = append(b.waits, func(ctx context.Context) error {
		_, err := pending.Wait(ctx)
		return err
	})
}

// Wait returns the first error among the commands, and empties b.
func (b *Batch) Wait(ctx context.Context) error {
	waits := b.waits
	b.waits = nil
	for _, wait := range waits {
		if err := wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
