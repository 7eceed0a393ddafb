package runner_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func (c *cluster) installReader() *scripts.Program {
	review, err := c.front.Scripts.ReviewPasted(c.t.Context(), []byte(`// ==UserScript==
// @name Reader
// @match https://shop.example/*
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"read","inputSchema":{"type":"object","properties":{"doc":{"type":"string","format":"file"}}}}
// ==/UserScript==
SellerFeeds.onTask(async ({ input }) => ({ message: input.doc.name + ' ' + await input.doc.text() }));`))
	c.check(err)
	_, err = c.front.Scripts.Install(c.t.Context(), review, scripts.Consent{Approved: review.Hash})
	c.check(err)
	program, err := c.front.Scripts.Installed(c.t.Context(), "Reader")
	c.check(err)
	return program
}

func (c *cluster) says(id, want string) {
	c.t.Helper()
	report, err := c.front.Runner.Await(c.t.Context(), id, time.Minute)
	c.check(err)
	if report.Message != want {
		c.t.Fatalf("the task said %q (%v), want %q", report.Message, report.Error, want)
	}
}

// keepsAfterPruning checks which files a pruning leaves. Encrypted ones are "sealed".
func (c *cluster) keepsAfterPruning(before time.Time, want string) {
	c.t.Helper()
	_, err := c.store.Prune(c.t.Context(), before, 0)
	c.check(err)
	db, _ := c.store.Connection()
	rows, err := db.QueryContext(c.t.Context(), `SELECT content FROM input_contents ORDER BY content`)
	c.check(err)
	defer rows.Close()
	var kept []string
	for rows.Next() {
		var content []byte
		c.check(rows.Scan(&content))
		if content[0] != 0 {
			content = []byte(" sealed")
		}
		kept = append(kept, string(content[1:]))
	}
	c.check(rows.Err())
	if got := strings.Join(kept, " "); got != want {
		c.t.Errorf("the stored files are %q, want %q", got, want)
	}
}

func TestAFileGoesWithItsTaskBatchOrScheduleUntilThatIsRemoved(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c, ctx, dir := newCluster(t, config), t.Context(), t.TempDir()
		program, params := c.installReader(), task.Params{Input: []byte(`{"doc":"a.txt"}`)}
		submit := func(params task.Params, content, key string) (*task.Report, error) {
			return c.front.Runner.Submit(ctx, runner.Submission{Script: "Reader", Source: task.Manual, Params: params, Uploads: runner.Uploads{"a.txt": []byte(content)}, Key: key})
		}
		first, err := submit(params, "task", "key")
		c.check(err)
		if _, err := submit(params, "other", "key"); !errors.Is(err, runner.ErrKeyReused) {
			t.Errorf("the same key with another file gave %v", err)
		}
		secret, err := submit(task.Params{Input: []byte(`{"doc":"a.txt","password":"hunter22"}`)}, "private", "")
		c.check(err)

		c.check(os.WriteFile(filepath.Join(dir, "a.txt"), []byte("schedule"), 0o600))
		c.check(os.WriteFile(filepath.Join(dir, "row.txt"), []byte("row"), 0o600))
		schedule, err := c.front.Schedules.Add(ctx, schedules.ScheduleRequest{Script: "Reader", Params: params, Files: runner.Folder(dir), Cron: "@yearly"})
		c.check(err)
		batch, err := c.front.Batches.Create(ctx, runner.BatchRequest{
			Program: program, Pace: runner.Pace{Serviced: true}, RowFiles: runner.Folder(dir), File: runner.File{Field: "doc", Content: strings.NewReader("row.txt\n./row.txt")},
		})
		c.check(err)
		c.check(os.RemoveAll(dir))
		future := time.Now().Add(time.Hour)
		c.keepsAfterPruning(future, "row schedule task sealed")

		stop := c.serve(2, 8)
		c.says(first.TaskID, "a.txt task")
		c.says(secret.TaskID, "a.txt private")
		fired, err := c.front.Schedules.Run(ctx, schedule.ID)
		c.check(err)
		c.says(fired.TaskID, "a.txt schedule")
		c.until("the batch has succeeded", func() bool {
			b, err := c.front.Batches.Get(ctx, batch.ID)
			return err == nil && b.Succeeded == 2
		})
		stop()

		rows, err := c.front.Runner.Tasks(ctx, store.TaskFilter{BatchID: batch.ID})
		c.check(err)
		for id, want := range map[string]string{first.TaskID: "a.txt task", rows[0].TaskID: "row.txt row"} {
			again, err := c.front.Runner.Again(ctx, id)
			c.check(err)
			retried, err := c.front.Runner.Run(ctx, again, runner.Watcher{})
			c.check(err)
			c.says(retried.TaskID, want)
		}

		c.keepsAfterPruning(future, "schedule")
		_, err = c.front.Schedules.Remove(ctx, schedule.ID)
		c.check(err)
		c.keepsAfterPruning(future, "") // the task of a run that was not yet compared has stayed until now
	})
}

func TestAPathThatGivesNoUsableFileIsRefused(t *testing.T) {
	t.Parallel()
	c := newCluster(t, store.Config{Home: t.TempDir()})
	program, dir := c.installReader(), t.TempDir()
	big, err := os.Create(filepath.Join(dir, "big"))
	c.check(err)
	c.check(errors.Join(big.Truncate(64<<20+1), big.Close()))
	for text, want := range map[string]string{"big": "64 MiB", ".": "not an ordinary file", "none": "there is no file " + filepath.Join(dir, "none")} {
		_, err := c.front.Runner.Accept(t.Context(), runner.Request{Program: program, Files: runner.Folder(dir), Params: task.Params{Input: fmt.Appendf(nil, `{"doc":%q}`, text)}})
		if err == nil || !strings.Contains(err.Error(), want) || task.IsFault(task.Failure(err).Code) {
			t.Errorf("%s gave %v, want a refusal with %q", text, err, want)
		}
	}
}
