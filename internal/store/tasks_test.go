package store_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// begin adds a running task, and returns a report with which it could succeed.
func begin(t *testing.T, s *store.Store, owner, name string) *task.Report {
	t.Helper()
	now := time.Now().UTC().Truncate(time.Millisecond)
	added := &store.Task{MaskedInput: json.RawMessage(`{"id":"\u0000"}`), Params: task.Params{Variables: json.RawMessage(`{"a":1}`)}, Secret: true}
	added.Header = task.Header{TaskID: task.NewID(), Script: name, Source: task.Manual, Status: task.Running, CreatedAt: now, StartedAt: now}
	must(t, s.Update(t.Context(), func(tx *store.Tx) error { return tx.AddTask(t.Context(), added, owner) }))
	report := &task.Report{Header: added.Header, Input: added.MaskedInput}
	report.Status = task.Succeeded
	return report
}

func finish(t *testing.T, s *store.Store, report *task.Report, owner string) (recorded bool) {
	t.Helper()
	must(t, s.Update(t.Context(), func(tx *store.Tx) (err error) {
		recorded, err = tx.FinishTask(t.Context(), report, owner)
		return err
	}))
	return recorded
}

func TestAReportComesBackWhole(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		want := begin(t, s, "me", "查询")
		want.DurationMs, want.Data = 41, json.RawMessage(`{"id":12345678901234567890,"lone":"\ud800"}`)
		want.Outcome = task.Outcome{
			Message: "a\x00b", Warnings: []string{"w"}, Logs: []executor.LogLine{{Time: want.CreatedAt, Message: "l", Data: json.RawMessage(`"<&>"`)}},
			Files:    []task.File{{Name: "empty"}, {Name: "b.bin", Size: 2, Content: []byte{0, 255}}},
			Evidence: []task.File{{Name: "page.html", Size: 1, Content: []byte("<")}},
		}
		if finish(t, s, want, "another") || !finish(t, s, want, "me") || finish(t, s, want, "me") {
			t.Error("only its owner may finish a task, and only once")
		}
		got, err := s.Report(t.Context(), want.TaskID)
		must(t, err)
		for i, f := range got.Attachments() {
			f.Content, err = s.Attachment(t.Context(), want.TaskID, i)
			must(t, err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
		if stored, err := s.Task(t.Context(), want.TaskID); err != nil || string(stored.Params.Variables) != `{"a":1}` {
			t.Errorf("params %+v, %v", stored, err)
		}
	})
}

func TestAVerdictOfLostIsFinal(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		late, renewed := begin(t, s, "frozen", "a"), begin(t, s, "frozen", "a")
		must(t, s.Update(t.Context(), func(tx *store.Tx) error {
			return tx.ShowProgress(t.Context(), late.TaskID, "frozen", task.Outcome{Logs: []executor.LogLine{{Message: "last words"}}})
		}))
		raw(t, config, `UPDATE tasks SET lease_until = lease_until - 31000`)
		must(t, s.RenewLease(t.Context(), renewed.TaskID, "frozen"))
		if holders, err := s.Holders(t.Context(), store.Scope{}); err != nil || !cmp.Equal(holders, []store.Holder{{Owner: "frozen", Late: true}}) {
			t.Fatalf("holders %v, %v", holders, err)
		}
		must(t, s.Update(t.Context(), func(tx *store.Tx) error {
			_, err := tx.LoseTasks(t.Context(), store.Scope{}, "frozen", false)
			return err
		}))
		if finish(t, s, late, "frozen") || !finish(t, s, renewed, "frozen") {
			t.Error("only the task whose lease ran out is lost")
		}
		if got, err := s.Report(t.Context(), late.TaskID); err != nil || got.Error.Code != script.CodeWorkerLost || len(got.Logs) != 1 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestListingAndPruning(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		ids := []string{begin(t, s, "me", "running").TaskID}
		for _, name := range []string{"a", "b", "a", "b'--"} {
			report := begin(t, s, "me", name)
			report.Files = []task.File{{Size: 10_000, Content: make([]byte, 10_000)}}
			finish(t, s, report, "me")
			ids = append(ids, report.TaskID)
		}
		lists := func(filter store.TaskFilter, want ...int) {
			t.Helper()
			filter.Limit = max(filter.Limit, 3)
			tasks, err := s.Tasks(t.Context(), filter)
			must(t, err)
			if len(tasks) != len(want) {
				t.Fatalf("%+v: %d tasks, want %d", filter, len(tasks), len(want))
			}
			for i, index := range want {
				if tasks[i].TaskID != ids[index] {
					t.Errorf("%+v: place %d is not task %d", filter, i, index)
				}
			}
		}
		lists(store.TaskFilter{}, 4, 3, 2)
		lists(store.TaskFilter{Before: ids[2], Since: time.Now().Add(-time.Hour)}, 1, 0)
		lists(store.TaskFilter{Script: "a", Status: task.Succeeded}, 3, 1)
		lists(store.TaskFilter{Script: "b'--"}, 4)
		lists(store.TaskFilter{Since: time.Now().Add(time.Hour)})

		unused, err := s.KeepSources(t.Context(), [][]byte{[]byte("unused")})
		must(t, err)
		used, err := s.KeepSources(t.Context(), [][]byte{[]byte("script"), []byte("library")})
		must(t, err)
		raw(t, config, `UPDATE sources SET kept_at = 1; UPDATE tasks SET code = '`+string(used)+`'`)
		_, err = s.Prune(t.Context(), time.Now().Add(-time.Hour), 25_000)
		must(t, err)
		lists(store.TaskFilter{}, 4, 3, 0)
		_, err = s.Prune(t.Context(), time.Now().Add(time.Hour), 0)
		must(t, err)
		lists(store.TaskFilter{}, 0)
		_, fileErr := s.Attachment(t.Context(), ids[4], 0)
		_, unusedErr := s.Sources(t.Context(), unused)
		if _, usedErr := s.Sources(t.Context(), used); !store.IsNotFound(fileErr) || unusedErr == nil || refusal.Is(unusedErr) || !refusal.Is(fileErr) || usedErr != nil {
			t.Errorf("the file: %v; unused code: %v; used code: %v", fileErr, unusedErr, usedErr)
		}
	})
}

func TestOnlyItsOwnerReturnsATaskThatIsStillWanted(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		wanted, cancelled, ended := begin(t, s, "me", "a"), begin(t, s, "me", "a"), begin(t, s, "me", "a")
		must(t, s.AskToCancel(t.Context(), cancelled.TaskID))
		finish(t, s, ended, "me")
		returns := func(report *task.Report, owner string) bool {
			returned, err := s.ReturnTask(t.Context(), report.TaskID, owner)
			must(t, err)
			return returned
		}
		if returns(cancelled, "me") || returns(ended, "me") || returns(wanted, "another") || !returns(wanted, "me") || returns(wanted, "me") {
			t.Error("the wrong task was returned")
		}
		must(t, s.Update(t.Context(), func(tx *store.Tx) error {
			next, err := tx.NextInLane(t.Context(), store.Lane{}, 5)
			if len(next) != 1 || next[0].TaskID != wanted.TaskID || next[0].Status != task.Queued || !next[0].StartedAt.IsZero() {
				t.Errorf("the lane holds %+v", next)
			}
			return err
		}))
	})
}

func TestEveryLaneWithAWaitingTaskIsOpen(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		want := []store.Lane{{}, {Profile: "p"}, {Site: "a"}, {Site: "a", Profile: "p"}, {Site: "a", Profile: "店"}, {Site: "b", Profile: "p"}}
		for _, lane := range slices.Concat(want, want) {
			added := &store.Task{MaskedInput: []byte("{}")}
			added.TaskID, added.Status, added.Site, added.Profile = task.NewID(), task.Queued, lane.Site, lane.Profile
			must(t, s.Update(t.Context(), func(tx *store.Tx) error { return tx.AddTask(t.Context(), added, "") }))
		}
		got, err := s.OpenLanes(t.Context(), 1)
		must(t, err)
		if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b store.Lane) bool { return a.Site+" "+a.Profile < b.Site+" "+b.Profile })); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTasksAreSearchedAsPlainText(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		begin(t, s, "me", "Other")
		added := &store.Task{MaskedInput: json.RawMessage(`{"sku":"台灯 5\" Lamp"}`)}
		added.TaskID, added.Script = task.NewID(), "Probe"
		must(t, s.Update(t.Context(), func(tx *store.Tx) error { return tx.AddTask(t.Context(), added, "") }))
		for search, want := range map[string]int{"台灯": 1, `5" lAMP`: 1, "probe": 1, added.TaskID: 1, "%": 0, "_": 0, "'": 0} {
			found, err := s.Tasks(t.Context(), store.TaskFilter{Search: search, Limit: 9})
			must(t, err)
			if len(found) != want || (want == 1 && string(found[0].InputStart) != string(added.MaskedInput)) {
				t.Errorf("%q finds %+v", search, found)
			}
		}
	})
}
