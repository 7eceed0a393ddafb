package store_test

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/feedwright/feedwright/internal/store"
)

const pastTheCheck = "the stand-in runs no statement"

// standInPooler answers only which server process has a query. As PgBouncer does, it tells each client of another.
func standInPooler(t *testing.T, process func(client, query int32) int32) (url string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var queries atomic.Int32
	var serving sync.WaitGroup
	serve := func(conn net.Conn, client int32) {
		defer conn.Close()
		b := pgproto3.NewBackend(conn, conn)
		if _, err := b.ReceiveStartupMessage(); err != nil {
			return
		}
		b.Send(&pgproto3.AuthenticationOk{})
		b.Send(&pgproto3.ParameterStatus{Name: "standard_conforming_strings", Value: "on"})
		b.Send(&pgproto3.ParameterStatus{Name: "client_encoding", Value: "UTF8"})
		b.Send(&pgproto3.BackendKeyData{ProcessID: 987654, SecretKey: make([]byte, 4)})
		for {
			b.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			_ = b.Flush() // a broken connection fails the next read
			message, _ := b.Receive()
			query, isQuery := message.(*pgproto3.Query)
			if !isQuery {
				return
			}
			if query.String != "SELECT pg_backend_pid()" {
				b.Send(&pgproto3.ErrorResponse{Severity: "ERROR", Message: pastTheCheck})
				continue
			}
			b.Send(&pgproto3.RowDescription{Fields: []pgproto3.FieldDescription{{Name: []byte("pid"), DataTypeOID: 23}}})
			b.Send(&pgproto3.DataRow{Values: [][]byte{fmt.Append(nil, process(client, queries.Add(1)))}})
			b.Send(&pgproto3.CommandComplete{CommandTag: []byte("SELECT 1")})
		}
	}
	serving.Go(func() {
		for client := int32(1); ; client++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { serve(conn, client) })
		}
	})
	t.Cleanup(func() { _ = listener.Close(); serving.Wait() })
	return "postgres://user@" + listener.Addr().String() + "/shop?sslmode=disable"
}

func TestAPoolerThatSharesSessionsIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		process func(client, query int32) int32
		want    string
	}{
		"session mode":                 {func(client, _ int32) int32 { return client }, pastTheCheck},
		"the last used server":         {func(_, _ int32) int32 { return 1 }, "pool_mode = session"},
		"a pool that seems steady":     {func(client, query int32) int32 { return client + query/8 }, "pool_mode = session"},
		"two servers that take turns":  {func(_, query int32) int32 { return 1 + query%2 }, "pool_mode = session"},
		"many servers that take turns": {func(_, query int32) int32 { return query }, "pool_mode = session"},
	} {
		_, err := store.Open(t.Context(), store.Config{Database: standInPooler(t, c.process)})
		if !store.IsFault(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", name, err, c.want)
		}
	}
}
