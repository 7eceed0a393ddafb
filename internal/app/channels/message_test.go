package channels_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// endScheduledRun records a run that found a new price, of a schedule that attaches its export, and returns its delivery.
func (c *courier) endScheduledRun() channels.Delivery {
	ctx, header := c.t.Context(), task.Header{TaskID: task.NewID(), Script: "Probe", Status: task.Running}
	s := store.Schedule{ID: task.NewID(), Name: "prices", Script: "Probe", Zone: "UTC", MaskedInput: []byte("{}")}
	s.Attach = sheet.CSV
	run := store.ScheduleRun{ID: header.TaskID, ScheduleID: s.ID, CreatedAt: task.Now(), Quiet: true}
	code, err := c.store.KeepSources(ctx, [][]byte{[]byte("// ==UserScript==\n// @name Probe\n// @match https://shop.example/*\n// ==/UserScript==\n")})
	c.must(err)
	_, err = c.store.Vault(ctx)
	c.must(err)
	running := &store.Task{Summary: task.Summary{Header: header}, MaskedInput: []byte("{}"), Code: code}
	header.Status = task.Succeeded
	c.must(c.store.Update(ctx, func(tx *store.Tx) error {
		_, err := tx.PutSchedule(ctx, s, task.Params{})
		c.must(errors.Join(err, tx.AddTask(ctx, running, "owner"), tx.AddScheduleRun(ctx, run)))
		_, err = tx.FinishTask(ctx, &task.Report{Header: header, Data: []byte(`[{"id":"A1","price":20}]`)}, "owner")
		c.must(err)
		_, err = tx.SaveComparison(ctx, run, []changes.Change{
			{Kind: changes.Changed, Key: "A1", Field: "price", Before: []byte("10"), After: []byte("20")}, {Kind: changes.Removed, Key: "A2"},
		}, nil)
		c.must(err)
		return tx.Announce(ctx, store.Notice{Kind: store.TaskEnded, Subject: header.TaskID})
	}))
	return c.latest()
}

func (c *courier) has(parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(c.received(), part) {
			c.t.Errorf("%q is not in %s", part, c.received())
		}
	}
}

func TestAChineseChatGetsTheChangesAndALinkToTheExport(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c, ctx := newCourierIn(t, config, language.Chinese, "feishu"), t.Context()
		c.must(c.Channels.SetPublicURL(ctx, "https://runner.example"))
		d := c.endScheduledRun()
		c.deliver(d.ID)
		c.has("任务成功：prices（Probe）", "A1 price 10 → 20", "A2 已移除", "详情：https://runner.example/tasks/"+d.Subject)
		link := regexp.MustCompile(`/files/([\w.-]+)`).FindStringSubmatch(c.received())
		if link == nil || strings.Contains(c.received(), "feedwright ") {
			t.Fatalf("want a link and no command: %s, %+v", c.received(), c.latest())
		}
		name, content, err := c.Channels.SignedFile(ctx, link[1])
		if !strings.HasPrefix(name, "prices-") || string(content) != "\uFEFFid,price\nA1,20\n" {
			t.Errorf("%s, %s, %v", name, content, err)
		}
		if _, _, err := c.Channels.SignedFile(ctx, strings.Replace(link[1], ".csv.", ".xlsx.", 1)); !errors.Is(err, channels.ErrLinkInvalid) {
			t.Errorf("an altered link gave %v", err)
		}
	})
}

func TestAWebhookGetsTheExportOnlyWhenItIsAskedFor(t *testing.T) {
	t.Parallel()
	c := newCourier(t, store.Config{Home: t.TempDir()}, "webhook")
	if c.deliver(c.endTask().ID); strings.Contains(c.received(), "csv") {
		t.Errorf("unasked: %s", c.received())
	}
	c.deliver(c.endScheduledRun().ID)
	c.has(`"format":"csv"`, `id,price\nA1,20`)
}
