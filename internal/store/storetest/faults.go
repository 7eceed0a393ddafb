package storetest

import (
	"context"
	"errors"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/feedwright/feedwright/internal/store"
)

// Clock lets a test skip time. Its Ahead goes into [store.Config].
type Clock struct{ ahead atomic.Int64 }

// Advance skips d.
func (c *Clock) Advance(d time.Duration) { c.ahead.Add(int64(d)) }

// Ahead is all the time that was skipped.
func (c *Clock) Ahead() time.Duration { return time.Duration(c.ahead.Load()) }

// FillDisk keeps an SQLite database from growing. SQLite then reports a full disk.
func FillDisk(t testing.TB, s *store.Store) {
	t.Helper()
	db, _ := s.Connection()
	if _, err := db.ExecContext(t.Context(), `PRAGMA max_page_count = 1`); err != nil { // it is raised to the present size
		t.Fatal(err)
	}
}

// Link is a way to an empty PostgreSQL schema that a test can break.
type Link struct {
	URL string

	hung, cut atomic.Bool
	open      sync.Map // its keys are the connections
}

// NewLink returns a link that works, and is closed after the test.
func NewLink(t testing.TB) *Link {
	t.Helper()
	direct := Postgres(t)
	server, configErr := pgconn.ParseConfig(direct)
	address, parseErr := url.Parse(direct)
	listener, listenErr := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err := errors.Join(configErr, parseErr, listenErr); err != nil {
		t.Fatal(err)
	}
	query := address.Query()
	query.Del("host")
	query.Del("port")
	address.Host, address.RawQuery = listener.Addr().String(), query.Encode()
	l := &Link{URL: address.String()}
	network, target := pgconn.NetworkAddress(server.Host, server.Port)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.connect(context.WithoutCancel(t.Context()), client, network, target)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		l.Cut()
	})
	return l
}

func (l *Link) connect(ctx context.Context, client net.Conn, network, target string) {
	defer client.Close()
	l.open.Store(client, nil)
	if l.cut.Load() {
		return
	}
	server, err := new(net.Dialer).DialContext(ctx, network, target)
	if err != nil {
		return
	}
	go l.forward(client, server)
	l.forward(server, client)
}

func (l *Link) forward(to, from net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if !l.hung.Load() {
			_, _ = to.Write(buffer[:n]) // a failure ends the other direction, and so this one
		}
	}
}

// Hang keeps the connections open, and passes nothing on.
func (l *Link) Hang() { l.hung.Store(true) }

// Cut closes every connection, and each new one, as a server that restarts does.
func (l *Link) Cut() {
	l.cut.Store(true)
	for key := range l.open.Range {
		if conn, ok := key.(net.Conn); ok {
			_ = conn.Close()
		}
	}
}

// Restore undoes Cut.
func (l *Link) Restore() { l.cut.Store(false) }
