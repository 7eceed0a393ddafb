package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/task"
)

func (w *workspace) installForSchedules() (file string) {
	file = w.script("https://shop.example", "() => {}",
		`@sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","properties":{"count":{"type":"integer"},"token":{"type":"string"}},"required":["count"]}}`)
	w.run(exitOK, "script", "install", file, "--yes")
	return file
}

func TestAScheduleFromAddToRemove(t *testing.T) {
	w := setup(t)
	w.installForSchedules()
	w.run(exitOK, "preset", "set", "shop", "--values", `{"count":3}`)
	added := w.run(exitOK, "schedule", "add", "Test", "--cron", "30 9 * * mon", "--timezone", "Asia/Shanghai", "--name", "周报", "--preset", "shop", "-i", "token=t0ps3cr3t")
	added.stdout.has(t, "Next runs", "Asia/Shanghai", `"token":"***"`)
	added.stderr.has(t, "no service is running")
	expect(t, "the number of runs shown", strings.Count(added.stdout.String(), "09:30:00 +08:00"), 5)

	s := decoded[schedules.Schedule](w.run(exitOK, "schedule", "pause", "周报", "--json"))
	expect(t, "the state", s.State, schedules.SchedulePaused)
	ran := w.run(exitOK, "schedule", "run", s.ID, "--json")
	ran.stderr.has(t, "no service is running")
	expect(t, "the task's schedule", decoded[task.Header](ran).ScheduleID, s.ID)
	w.run(exitOK, "task", "list", "--schedule", "周报", "--json").stdout.has(t, decoded[task.Header](ran).TaskID)
	w.run(exitRefused, "schedule", "run", s.ID).stderr.has(t, "still queued")
	w.run(exitOK, "schedule", "resume", "周报").stdout.has(t, "next fires on Mon")

	w.run(exitOK, "script", "disable", "Test")
	w.run(exitOK, "schedule", "list").stdout.has(t, "周报", "queued", "broken", "is disabled")
	w.run(exitOK, "schedule", "show", "周报").stdout.has(t, "Last task", "is disabled")
	w.run(exitOK, "schedule", "remove", "周报")
	w.run(exitRefused, "schedule", "show", s.ID).stderr.has(t, "there is no schedule")
	expect(t, "the list", strings.TrimSpace(w.run(exitOK, "schedule", "list", "--json").stdout.String()), "[]")
}

func TestABadScheduleIsRefusedWithTheCause(t *testing.T) {
	w := setup(t)
	file := w.installForSchedules()
	w.run(exitOK, "schedule", "add", "Test", "--at", "2999/1/31 9:00", "-i", "count=1", "--name", "once").stdout.has(t, "2999-01-31 09:00:00")
	w.run(exitRefused, "schedule", "add", file, "--cron", "@daily").stderr.has(t, "script install")
	w.run(exitRefused, "schedule", "add", "Test", "--cron", "@daily").stderr.has(t, "count")
	for cause, args := range map[string][]string{
		"either a rule":    nil,
		"or one time":      {"--cron", "@daily", "--at", "2999-01-01 09:00"},
		"never fires":      {"--cron", "0 0 30 2 *"},
		"has passed":       {"--at", "2001-01-01 09:00"},
		"no time zone":     {"--cron", "@daily", "--timezone", "Beijing"},
		"no preset":        {"--cron", "@daily", "--preset", "gone"},
		"no profile":       {"--cron", "@daily", "--profile", "gone"},
		"script's pages":   {"--cron", "@daily", "--url", "https://other.example/"},
		"another schedule": {"--cron", "@daily", "--name", "once"},
	} {
		w.run(exitRefused, append([]string{"schedule", "add", "Test", "-i", "count=1"}, args...)...).stderr.has(t, cause)
	}
	expect(t, "the number of schedules", len(decoded[[]schedules.Schedule](w.run(exitOK, "schedule", "list", "--json"))), 1)
}

func TestScheduleSetChangesOnlyWhatItNames(t *testing.T) {
	w := setup(t)
	w.installForSchedules()
	rows := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(rows, []byte("count\n1\n2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.run(exitOK, "schedule", "add", "Test", "--cron", "@daily", "--name", "watch", "-i", "count=1", "-i", "token=t0ps3cr3t", "--only-changes", "--key", "id")
	w.run(exitOK, "schedule", "set", "watch", "-i", "count=2", "--cron", "0 8 * * *").stdout.has(t, `"count":2`, `"token":"***"`, "0 8 * * *", "only of changes")
	w.run(exitRefused, "schedule", "set", "watch", "--delay", "2s").stderr.has(t, "give its FILE")
	w.run(exitOK, "schedule", "set", "watch", rows, "--delay", "2s").stdout.has(t, "rows.csv (rows: 2)", `"token":"***"`)
	s := decoded[schedules.Schedule](w.run(exitOK, "schedule", "set", "watch", "--only-changes=false", "--json"))
	expect(t, "what is kept", fmt.Sprint(s.Key, " ", s.Sheet.DelayMs, " ", s.OnlyChanges), "id 2000 false")
	batch := decoded[task.Header](w.run(exitOK, "schedule", "run", "watch", "--json")).BatchID
	w.run(exitOK, "schedule", "runs", "watch").stdout.has(t, batch, "running")
}
