package console

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func (r *request) localiseBatches(batches []*runner.Batch) {
	for _, b := range batches {
		r.localise(b.ScriptID, &b.Script)
	}
}

func (c *Console) listBatches(r *request) error {
	batches, batchesErr := c.app.Batches.List(r.Context(), r.text("before"), pageSize)
	scripts, scriptsErr := c.scripts(r)
	if err := cmp.Or(batchesErr, scriptsErr); err != nil {
		return err
	}
	r.localiseBatches(batches)
	return r.render("batches", r.t("Batches"), struct {
		Batches        []*runner.Batch
		Starter        starter
		Address, Older string
	}{
		batches, starter{scripts, "batch", r.t("New batch")},
		r.URL.RequestURI(), r.olderPage(len(batches), func() string { return batches[len(batches)-1].ID }),
	})
}

type batchPage struct {
	*runner.Batch
	Rows []runner.BatchRow
	// Address shows this page of rows again, and Next the one after it.
	Address, Next string
	// Profile is the one that its rows use, and Profiles those that a resume can choose.
	Profile  string
	Profiles []logins.Profile
	Pauses   []*store.Pause
	// OwnProfiles says that each row names its profile.
	OwnProfiles bool
}

// Live reports whether the batch changes by itself.
func (p batchPage) Live() bool { return p.State == store.BatchRunning || p.Active > 0 }

func (c *Console) showBatch(r *request) (err error) {
	var p batchPage
	if p.Batch, err = c.app.Batches.Get(r.Context(), r.id()); err != nil {
		return err
	}
	if err := c.gatherRows(r, &p); err != nil {
		return err
	}
	params, err := c.app.Batches.Params(r.Context(), p.ID)
	if err != nil {
		return err
	}
	p.Profile = params.Profile
	for _, profile := range p.PausedProfiles {
		pause, err := c.pauseOf(r, profile)
		if err != nil {
			return err
		}
		p.Pauses = append(p.Pauses, pause)
	}
	if p.OwnProfiles, err = c.app.Batches.HasProfileColumn(r.Context(), p.ID); err != nil {
		return err
	}
	if !p.Live() && !p.OwnProfiles {
		if p.Profiles, err = c.app.Logins.List(r.Context()); err != nil {
			return err
		}
	}
	r.localise(p.ScriptID, &p.Script)
	return r.render("batch", p.File, p)
}

func (c *Console) gatherRows(r *request, p *batchPage) (err error) {
	after, _ := strconv.ParseInt(r.text("after"), 10, 32) // anything else shows the first page
	filter := store.RowFilter{ErrorCode: script.Code(r.text("cause")), After: int(after), Limit: pageSize + 1}
	for status := range strings.FieldsFuncSeq(r.text("status"), func(c rune) bool { return c == ',' }) {
		filter.States = append(filter.States, task.Status(status))
	}
	if p.Rows, err = c.app.Batches.Rows(r.Context(), p.ID, filter); err != nil {
		return err
	}
	p.Address = r.URL.RequestURI()
	if len(p.Rows) > pageSize {
		p.Rows = p.Rows[:pageSize]
		query := r.URL.Query()
		query.Set("after", strconv.Itoa(p.Rows[pageSize-1].Row))
		p.Next = r.URL.Path + "?" + query.Encode()
	}
	return nil
}

func (c *Console) stopBatch(r *request) error {
	batch, err := c.app.Batches.Stop(r.Context(), r.id())
	if err != nil {
		return err
	}
	return r.goTo("/batches/" + batch.ID)
}

func (c *Console) resumeBatch(r *request) error {
	pace, err := r.pace()
	if err != nil {
		return err
	}
	how := runner.Resumption{Pace: pace, RetryFailed: r.checked("failed"), RetryCancelled: r.checked("cancelled"), Profile: r.text("profile")}
	seen, err := r.number("seen")
	if err != nil {
		return err
	}
	if seen > 0 {
		how.Seen = time.UnixMilli(int64(seen))
	}
	batch, err := c.app.Batches.Resume(r.Context(), r.id(), how)
	if err != nil {
		return err
	}
	return r.goTo("/batches/" + batch.ID)
}
