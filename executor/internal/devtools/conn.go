// Package devtools multiplexes DevTools sessions over one chromedp transport.
//
// chromedp's own tabs enable five domains that a task does not need, and hand
// out each kind of event on its own channel. Here nothing is enabled unasked,
// and a session sees its events and replies in the order the browser sent them.
package devtools

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/feedwright/feedwright/executor/internal/mailbox"
)

// The reasons for which a session ends. Calls on an ended session return one of them.
var (
	ErrBrowserGone = errors.New("the browser exited or its connection broke")
	ErrTabCrashed  = errors.New("the tab crashed")
	ErrTabClosed   = errors.New("the tab was closed")
)

// Conn is a connection to one browser.
type Conn struct {
	transport chromedp.Transport
	root      *Session
	// A frozen browser stops reading, so callers never write to it themselves.
	outbox  *mailbox.Box[*cdproto.Message]
	workers sync.WaitGroup

	mu       sync.Mutex
	lastID   int64
	sessions map[target.SessionID]*Session
}

// NewConn takes over transport. The browser's own events go to listen.
func NewConn(transport chromedp.Transport, listen Listener) *Conn {
	c := &Conn{
		transport: transport,
		outbox:    mailbox.New[*cdproto.Message](),
		sessions:  map[target.SessionID]*Session{},
	}
	c.root = newSession(c, "", listen)
	c.sessions[""] = c.root
	c.workers.Go(c.read)
	c.workers.Go(c.write)
	return c
}

// Root returns the session of the browser itself. It ends with the connection.
func (c *Conn) Root() *Session { return c.root }

// Attach opens a session on a tab.
func (c *Conn) Attach(ctx context.Context, id target.ID, listen Listener) (*Session, error) {
	attached, err := Call(ctx, c.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	return c.Adopt(attached.SessionID, listen), c.root.Err()
}

// Adopt takes up a session that the browser has opened. Called from a [Listener], it misses no event.
func (c *Conn) Adopt(id target.SessionID, listen Listener) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := newSession(c, id, listen)
	if err := c.root.Err(); err != nil {
		s.end(err)
	} else {
		c.sessions[id] = s
	}
	return s
}

// Close ends the connection and every session on it.
func (c *Conn) Close() {
	_ = c.transport.Close() // it may have broken already
	c.workers.Wait()
}

func (c *Conn) write() {
	for {
		select {
		case <-c.root.Done():
			return
		case <-c.outbox.Ready():
			for _, message := range c.outbox.Take() {
				if err := c.transport.Write(context.Background(), message); err != nil {
					_ = c.transport.Close() // makes read end the sessions
					return
				}
			}
		}
	}
}

func (c *Conn) read() {
	for {
		var message cdproto.Message
		if err := c.transport.Read(context.Background(), &message); err != nil {
			break
		}
		c.route(&message)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sessions {
		s.end(ErrBrowserGone)
	}
	clear(c.sessions)
}

func (c *Conn) route(message *cdproto.Message) {
	c.mu.Lock()
	s := c.sessions[message.SessionID]
	if s == nil {
		c.mu.Unlock()
		return
	}
	reply := s.waiting[message.ID]
	delete(s.waiting, message.ID)
	c.mu.Unlock()

	if message.ID != 0 {
		if reply != nil {
			reply <- message
		}
		return
	}
	event := Event{Method: string(message.Method), params: message.Params}
	if _, ok := Decode(event, inspector.TargetCrashed); ok {
		s.end(ErrTabCrashed) // its calls would never be answered
	}
	if detached, ok := Decode(event, target.DetachedFromTarget); ok {
		c.forget(detached.SessionID)
	}
	s.listen(event)
}

func (c *Conn) forget(id target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.sessions[id]; s != nil {
		s.end(ErrTabClosed)
		delete(c.sessions, id)
	}
}
