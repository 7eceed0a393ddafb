package store_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

// The files in testdata were written by the commands of each format's release, and are never changed.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/format-*.db")
	if len(files) == 0 {
		t.Fatal("there is no database to open")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		config := store.Config{Home: t.TempDir(), SecretKey: "the-key-of-the-test-databases"}
		must(t, os.WriteFile(filepath.Join(config.Home, "feedwright.db"), content, 0o600))
		all := everything(t, storetest.Open(t, config))
		for _, want := range []string{
			`"Published":true`, "var twice", `"apiToken":"kept-secret"`, `"locale":"zh-CN"`, "kept-cookie",
			`"data":42`, "完成", "灯", "甲", `"header":["n","note"]`, "Asia/Shanghai", `{"n":3}`, "kept-signature",
		} {
			if !strings.Contains(all, want) {
				t.Errorf("%s has lost %s", file, want)
			}
		}
	}
}

// everything reads the first of each kind of thing, with all that belongs to it.
func everything(t *testing.T, s *store.Store) string {
	t.Helper()
	ctx := t.Context()
	var text strings.Builder
	note := func(value any, err error) {
		t.Helper()
		must(t, err)
		must(t, json.NewEncoder(&text).Encode(value))
	}
	scripts, err := s.Scripts(ctx)
	note(scripts, err)
	sources, err := s.Sources(ctx, scripts[0].Code)
	note(string(sources[1]), err)
	note(s.Presets(ctx))
	note(s.Profiles(ctx))
	note(s.Login("shop").Load(ctx))

	tasks, err := s.Tasks(ctx, store.TaskFilter{Limit: 1})
	note(tasks, err)
	note(s.Task(ctx, tasks[0].TaskID))
	note(s.Report(ctx, tasks[0].TaskID))
	attachment, err := s.Attachment(ctx, tasks[0].TaskID, 0)
	note(string(attachment), err)

	batches, err := s.Batches(ctx, "", 1)
	note(batches, err)
	note(s.Plan(ctx, batches[0].ID))
	note(s.Rows(ctx, batches[0].ID, "", 0, 1))
	schedules, err := s.Schedules(ctx)
	note(schedules, err)
	note(s.ScheduleParams(ctx, schedules[0].ID))
	var target any
	err = s.ChannelTarget(ctx, "team", &target)
	note(target, err)
	return text.String()
}
