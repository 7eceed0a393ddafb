package console

import (
	"cmp"
	"io"
	"path"
	"strings"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/web"
)

func (c *Console) batches(r *request, before string, limit int) ([]*runner.Batch, error) {
	batches, err := c.app.Batches.List(r.Context(), before, limit)
	if err != nil {
		return nil, err
	}
	for _, b := range batches {
		r.localise(b.ScriptID, &b.Script)
	}
	return batches, nil
}

func (c *Console) listBatches(r *request) error {
	batches, batchesErr := c.batches(r, r.text("before"), pageSize)
	scripts, scriptsErr := c.scripts(r)
	if err := cmp.Or(batchesErr, scriptsErr); err != nil {
		return err
	}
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
	List taskList
	// Profile is the one that its rows use, once one has begun.
	Profile string
	Pause   *store.Pause
}

// Live reports whether the batch changes by itself.
func (p batchPage) Live() bool { return p.State == store.BatchRunning || p.Active > 0 }

func (c *Console) showBatch(r *request) (err error) {
	var p batchPage
	if p.Batch, err = c.app.Batches.Get(r.Context(), r.id()); err != nil {
		return err
	}
	if p.List, err = c.tasks(r, p.ID); err != nil {
		return err
	}
	latest, err := c.app.Runner.Tasks(r.Context(), store.TaskFilter{BatchID: p.ID, Limit: 1})
	if len(latest) > 0 {
		p.Profile = latest[0].Profile
		p.Pause, err = c.pauseOf(r, p.Profile)
	}
	if err != nil {
		return err
	}
	r.localise(p.ScriptID, &p.Script)
	return r.render("batch", p.File, p)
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
	batch, err := c.app.Batches.Resume(r.Context(), r.id(), r.checked("failed"), pace)
	if err != nil {
		return err
	}
	return r.goTo("/batches/" + batch.ID)
}

// exportBatch holds back a table that lacks something, until the person has read what.
func (c *Console) exportBatch(r *request) error {
	batch, err := c.app.Batches.Get(r.Context(), r.id())
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(batch.File, path.Ext(batch.File)) + r.t("-results") + "." + cmp.Or(r.text("format"), string(sheet.XLSX))
	format, err := sheet.FormatOf(name)
	if err != nil {
		return err
	}
	var notes []string
	file, remove, err := web.Spool(func(w io.Writer) (err error) {
		notes, err = c.app.Batches.Export(r.Context(), batch.ID, format, w)
		return err
	})
	if err != nil {
		return err
	}
	defer remove()
	if len(notes) > 0 && !r.checked("anyway") {
		return r.render("export-notes", r.t("Some values do not fit"), struct {
			ID     string
			Format sheet.Format
			Notes  []string
		}{batch.ID, format, notes})
	}
	web.Download(name, file)(r.w, r.Request)
	return nil
}
