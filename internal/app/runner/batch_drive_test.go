package runner_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func TestRowsThatEndTogetherKeepThePathsOfTheirFiles(t *testing.T) {
	t.Parallel()
	c := newCluster(t, store.Config{Home: t.TempDir()})
	s, err := script.Parse(fmt.Appendln(nil, `// ==UserScript==
// @name Writer
// @match https://shop.example/*
// @sellerfeeds-execution-mode offscreen
// ==/UserScript==
SellerFeeds.onTask(({ input }) => ({ files: [{ name: 'a.txt', content: input.id }] }));`))
	c.check(err)
	program, err := c.front.Scripts.Local(t.Context(), s, "writer.user.js")
	c.check(err)
	batch, err := c.front.Batches.Create(t.Context(), runner.BatchRequest{
		Program: program, File: runner.File{Field: "id", Content: strings.NewReader("a\nb")}, Pace: runner.Pace{Concurrency: 2},
	})
	c.check(err)

	out, saved := t.TempDir(), 0
	_, err = c.front.Batches.Drive(t.Context(), batch.ID, runner.BatchWatcher{
		Watcher: runner.Watcher{Folder: func(*task.Report) string { return out }},
		OnWait:  func(time.Time) {},
		OnEnd: func(*task.Report) { // holds the driver until the database has both results
			for batch.Done() < 2 {
				time.Sleep(10 * time.Millisecond)
				batch, err = c.front.Batches.Get(t.Context(), batch.ID)
				c.check(err)
			}
		},
		OnRow: func(report *task.Report) error {
			if strings.HasPrefix(report.Files[0].Path, out) {
				saved++
			}
			return nil
		},
	})
	c.check(err)
	if saved != 2 {
		t.Errorf("%d of 2 rows say where their file is", saved)
	}
}
