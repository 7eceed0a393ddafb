package store_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

var writeFormat = flag.Bool("write-format", false, "rewrite the database of the current format in testdata")

const testdataKey = "the-key-of-the-test-databases"

// The file of a format that has been released is never changed.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/format-*.db")
	if len(files) == 0 {
		t.Fatal("there is no database to open")
	}
	storetest.Each(t, func(t *testing.T, engine store.Config) {
		for _, file := range files {
			opensWhole(t, file, engine.Database != "")
		}
	})
}

func opensWhole(t *testing.T, file string, onPostgres bool) {
	t.Helper()
	all := everything(t, storetest.Open(t, restore(t, file, onPostgres)))
	if file != "testdata/format-1.db" && !strings.Contains(all, `"Secrets":["kept.mark"]`) {
		t.Errorf("%s has lost a preset's marks", file)
	}
	for _, want := range []string{
		`"Published":true`, "var twice", `"apiToken":"kept-secret"`, `"locale":"zh-CN"`, "kept-cookie",
		`"data":42`, "完成", "灯", "甲", `"header":["n","note"]`, "Asia/Shanghai", `{"n":3}`, "kept-signature",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("%s has lost %s", file, want)
		}
	}
}

// The current format's database is that of format 1, upgraded, with what only later formats can hold.
func TestTheCurrentFormatHasADatabase(t *testing.T) {
	config := restore(t, "testdata/format-1.db", false)
	s := storetest.Open(t, config)
	presets, err := s.Presets(t.Context())
	must(t, err)
	presets[0].AddSecrets("kept.mark")
	must(t, s.Update(t.Context(), func(tx *store.Tx) error { return tx.MarkPreset(t.Context(), presets[0]) }))

	upgraded := openSQL(t, "sqlite", filepath.Join(config.Home, "feedwright.db"))
	file := fmt.Sprintf("testdata/format-%d.db", formatOf(t, upgraded))
	if *writeFormat {
		must(t, os.RemoveAll(file))
		_, err := upgraded.ExecContext(t.Context(), `VACUUM INTO $1`, file)
		must(t, err)
	}
	const tables = `SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY name`
	kept := openSQL(t, "sqlite", filepath.Join(restore(t, file, false).Home, "feedwright.db"))
	if !reflect.DeepEqual(rowsOf(t, kept, tables), rowsOf(t, upgraded, tables)) {
		t.Errorf("%s has other tables. If its format is not released, run: go test ./internal/store -run CurrentFormat -write-format", file)
	}
}

func TestSecretsThatFormat1KeptInTheClearAreHidden(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, engine store.Config) {
		const input = `{"pwd":"hidden-value","keyword":"lamp"}`
		old := filepath.Join(restore(t, "testdata/format-1.db", false).Home, "feedwright.db")
		db := openSQL(t, "sqlite", old)
		for update, value := range map[string]any{
			`UPDATE task_orders SET input = $1`:    []byte(input),
			`UPDATE task_orders SET terms = $1`:    vault.Plain([]byte(`{"input":` + input + `}`)),
			`UPDATE task_results SET outcome = $1`: []byte(`{"message":"as hidden-value","logs":[{"data":{"apikey":"hidden-too"}}]}`),
			`UPDATE tasks SET summary = $1`:        "as hidden-value",
			`UPDATE schedules SET input = $1`:      []byte(input),
			`UPDATE batch_plans SET plan = $1`:     vault.Plain([]byte(`{"header":["密码"],"fields":[""]}`)),
			`UPDATE batch_rows SET cells = $1`:     vault.Plain([]byte(`"hidden-value"`)),
		} {
			_, err := db.ExecContext(t.Context(), update, value)
			must(t, err)
		}
		must(t, db.Close())

		config := restore(t, old, engine.Database != "")
		s := storetest.Open(t, config)
		if db = openSQL(t, "sqlite", filepath.Join(config.Home, "feedwright.db")); config.Database != "" {
			db = openSQL(t, "pgx", config.Database)
		}
		for _, table := range tablesInOrder {
			if content := fmt.Sprintf("%s", rowsOf(t, db, `SELECT * FROM `+table)); strings.Contains(content, "hidden-") {
				t.Errorf("%s holds a secret in the clear", table)
			}
		}
		tasks, err := s.Tasks(t.Context(), store.TaskFilter{Limit: 1})
		must(t, err)
		stored, err := s.Task(t.Context(), tasks[0].TaskID)
		must(t, err)
		if string(stored.Params.Input) != input || string(stored.MaskedInput) != `{"pwd":"***","keyword":"lamp"}` {
			t.Errorf("the input is %s, shown as %s", stored.Params.Input, stored.MaskedInput)
		}
	})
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
	note(s.Rows(ctx, batches[0].ID, store.RowFilter{Limit: 1}))
	schedules, err := s.Schedules(ctx)
	note(schedules, err)
	note(s.ScheduleParams(ctx, schedules[0].ID))
	var target any
	err = s.ChannelTarget(ctx, "team", &target)
	note(target, err)
	return text.String()
}
