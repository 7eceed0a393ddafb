package runner

import (
	"context"
	"io"
	"iter"

	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// Export writes the user's table with each row's result beside it, and secrets masked. The notes say what did not fit.
// With a language it is for people, and the outputSchema's titles head the data. Without one, programs can rely on the keys.
func (m *Batches) Export(ctx context.Context, id string, format sheet.Format, reader language.Language, w io.Writer) (notes []string, err error) {
	made, err := m.recipeToShow(ctx, id)
	if err != nil {
		return nil, err
	}
	// The export reads the rows more than once, and must see the same each time though the batch runs on.
	var rows []store.Row
	for after := 0; ; after = rows[len(rows)-1].Number {
		page, err := m.history.Rows(ctx, id, store.RowFilter{After: after, Limit: store.MaxPage})
		if err != nil {
			return nil, err
		} else if len(page) == 0 {
			break
		}
		rows = append(rows, page...)
	}
	maskSecrets(made, rows)
	var wording sheet.Wording
	if reader != "" {
		wording = wordingFor(reader, made.program, made.plan.Tool)
	}
	return sheet.Export(w, format, made.plan.Header, m.records(ctx, rows), wording)
}

func (m *Batches) records(ctx context.Context, rows []store.Row) iter.Seq2[sheet.Record, error] {
	return func(yield func(sheet.Record, error) bool) {
		for _, row := range rows {
			if !yield(m.recordOf(ctx, row)) {
				return
			}
		}
	}
}

func (m *Batches) recordOf(ctx context.Context, row store.Row) (sheet.Record, error) {
	record := sheet.Record{Row: row.Row, Status: string(row.State), TaskID: row.TaskID}
	if row.TaskID == "" || row.State == store.RowActive { // a row that waits for a retry keeps its error
		return record, nil
	}
	report, err := m.history.Report(ctx, row.TaskID)
	if err != nil {
		return record, store.MustExist(err)
	}
	addResult(&record, report)
	return record, nil
}

func addResult(record *sheet.Record, report *task.Report) {
	record.Message, record.Data, record.Warnings = report.Message, report.Data, report.Warnings
	if failure := report.Error; failure != nil {
		record.ErrorCode, record.Error = string(failure.Code), failure.Message
	}
	for _, link := range report.Links {
		record.Links = append(record.Links, link.URL)
	}
	for _, f := range report.Files {
		record.Files = append(record.Files, f.Name)
	}
}
