package demoshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Server is a [Shop] that listens.
type Server struct {
	*Shop

	// Addr is the address and port on which it listens.
	Addr string

	http    *http.Server
	stopped chan error
}

// Start serves a new shop until Close.
func Start(config Config) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cmp.Or(config.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, fmt.Errorf("start the demo shop: %w", err)
	}
	shop := New(config)
	s := &Server{
		Shop:    shop,
		Addr:    listener.Addr().String(),
		http:    &http.Server{Handler: shop, ReadHeaderTimeout: 10 * time.Second},
		stopped: make(chan error, 1),
	}
	go func() {
		defer close(s.stopped)
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.stopped <- err
		}
	}()
	return s, nil
}

// Close drops every connection and frees the port.
func (s *Server) Close() error {
	return errors.Join(s.http.Close(), <-s.stopped)
}
