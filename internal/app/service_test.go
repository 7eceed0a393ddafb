package app_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

func serve(ctx context.Context, t *testing.T, s *store.Store) (*app.App, *app.Service) {
	t.Helper()
	a := app.New(app.Config{Store: s})
	service, err := app.StartService(ctx, a, app.ServiceConfig{Concurrency: 1, SiteLimit: 1, Drain: time.Hour, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return a, service
}

func TestAServiceOnAFullDiskIsNotReady(t *testing.T) {
	t.Parallel()
	var clock storetest.Clock
	s := storetest.Open(t, store.Config{Home: t.TempDir(), ClockAhead: clock.Ahead})
	a, service := serve(t.Context(), t, s)
	t.Cleanup(func() {
		_ = service.Wait()
		a.Close()
	})
	storetest.FillDisk(t, s)
	if err := s.SetSetting(t.Context(), "large", strings.Repeat("x", 1<<20)); err == nil || service.Ready() == nil {
		t.Errorf("it is ready after the write's error %v", err)
	}
	clock.Advance(20 * time.Second)
	if err := service.Ready(); err != nil {
		t.Errorf("long after the last failed write: %v", err)
	}
}
