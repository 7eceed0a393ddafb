package runner_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func TestValuesBelongToOneScriptAndOneProfile(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]string{"SQLite": "", "PostgreSQL": storetest.Postgres(t)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, store.Config{Home: t.TempDir(), Database: database})
			const grants = "// @grant GM_getValue\n// @grant GM_setValue"
			const body = `const n = GM_getValue('n', [0])[0] + 1; GM_setValue('n', [n, input.password]); if (n === 2) throw new Error('second'); return { message: String(n) }`
			one := c.installOffscreen("One", grants, body)
			c.installOffscreen("Other", grants, body)
			_, err := c.front.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
			c.check(err)
			c.serve(1, 1)
			for i, run := range []struct{ script, profile, want string }{{"One", "", "1"}, {"One", "", ""}, {"One", "", "3"}, {"One", "shop", "1"}, {"Other", "", "1"}} {
				params := task.Params{Profile: run.profile, Input: json.RawMessage(`{"password":"hunter2-long"}`)}
				queued, err := c.front.Runner.Submit(t.Context(), runner.Submission{Script: run.script, Params: params, Source: task.Manual})
				c.check(err)
				report, err := c.front.Runner.Await(t.Context(), queued.TaskID, time.Minute)
				if c.check(err); report.Message != run.want {
					t.Fatalf("run %d counted %q (%v), want %q", i, report.Message, report.Error, run.want)
				}
			}
			trial, err := c.front.Runner.Run(t.Context(), runner.Request{Program: one, Trial: &runner.Trial{}}, runner.Watcher{})
			if c.check(err); trial.Message != "1" {
				t.Errorf("a test counted %q", trial.Message)
			}

			valuesAre := func(want string) {
				t.Helper()
				values, err := c.front.Scripts.Values(t.Context(), one.ID)
				c.check(err)
				var got strings.Builder
				for _, v := range values {
					fmt.Fprintf(&got, "%s/%s=%s ", v.Profile, v.Key, v.Value)
				}
				if got.String() != want {
					t.Errorf("the values are %q, want %q", got.String(), want)
				}
			}
			valuesAre(`/n=[3,"***"] shop/n=[1,"***"] `)
			c.check(c.store.RemoveProfile(t.Context(), "shop"))
			valuesAre(`/n=[3,"***"] `)
			_, err = c.front.Scripts.Remove(t.Context(), one.ID)
			c.check(err)
			c.check(c.store.ChangeValues(t.Context(), store.ValueOwner{ScriptID: one.ID, Installed: true}, []store.ScriptValue{{Key: "late", Value: []byte("1")}}))
			valuesAre("")
		})
	}
}
