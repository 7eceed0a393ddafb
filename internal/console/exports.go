package console

import (
	"cmp"
	"io"
	"path"
	"strings"

	"github.com/feedwright/feedwright/internal/app/runner"
	languages "github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/web"
)

func (c *Console) exportBatch(r *request) error {
	batch, err := c.app.Batches.Get(r.Context(), r.id())
	if err != nil {
		return err
	}
	return r.export(c.app.Batches.Export, strings.TrimSuffix(batch.File, path.Ext(batch.File)), r.t("Batch"))
}

func (c *Console) exportTask(r *request) error {
	report, err := c.app.Runner.Report(r.Context(), r.id())
	if err != nil {
		return err
	}
	r.localise(report.ScriptID, &report.Script)
	return r.export(c.app.Runner.Export, report.Script, report.Script)
}

// export holds back a table that lacks something, until the person has read what. owner names the page to go back to.
func (r *request) export(export runner.Exporter, stem, owner string) error {
	name := stem + r.t("-results") + "." + cmp.Or(r.text("format"), string(sheet.XLSX))
	format, err := sheet.FormatOf(name)
	if err != nil {
		return err
	}
	var notes []string
	file, remove, err := web.Spool(func(w io.Writer) (err error) {
		notes, err = export(r.Context(), r.id(), format, languages.Language(r.tag), w)
		return err
	})
	if err != nil {
		return err
	}
	defer remove()
	if len(notes) > 0 && !r.checked("anyway") {
		return r.render("export-notes", r.t("Some values do not fit"), struct {
			Owner, Page string
			Format      sheet.Format
			Notes       []string
		}{owner, path.Dir(r.URL.Path), format, notes})
	}
	web.Download(name, file)(r.w, r.Request)
	return nil
}
