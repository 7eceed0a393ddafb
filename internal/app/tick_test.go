package app

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

// BenchmarkIdleTick has nothing to do: the backlog's ten lanes are full, and no process takes their jobs.
func BenchmarkIdleTick(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		for _, queued := range []int{0, 100, 100_000} {
			b.Run(fmt.Sprint(database, "/", queued), func(b *testing.B) {
				config := store.Config{Home: b.TempDir()}
				if database == "postgres" {
					config.Database = storetest.Postgres(b)
				}
				s := storetest.Open(b, config)
				addBacklog(b, s, queued)
				a := New(Config{Store: s})
				service, err := StartService(b.Context(), a, ServiceConfig{SiteLimit: 4, Log: slog.New(slog.DiscardHandler)})
				if err != nil {
					b.Fatal(err)
				}
				b.Cleanup(func() {
					_ = service.Wait()
					a.Close()
				})
				service.tick(b.Context())
				for b.Loop() {
					service.tick(b.Context())
				}
			})
		}
	}
}

func addBacklog(b *testing.B, s *store.Store, queued int) {
	db, postgres := s.Connection()
	statement := fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO tasks (id, status, source, script_id, script_name, code, tool, profile, site, batch_id, batch_row, schedule_id,
			owner, lease_until, job_id, notify, size, created_at, started_at)
		SELECT 't' || i, 'queued', 'manual', '', '', '', '', '', 'site' || (i %% 10), '', 0, '', '', 0, 0, FALSE, 0, 0, 0 FROM n WHERE i > 0`, queued)
	if postgres != nil {
		statement += `; ANALYZE tasks` // as autovacuum soon would
	}
	if _, err := db.ExecContext(b.Context(), statement); err != nil {
		b.Fatal(err)
	}
}
