package runner

import (
	"cmp"
	"context"
	"io"
	"iter"

	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
)

// Export writes the user's table with each row's result beside it. The notes say what did not fit.
func (m *Batches) Export(ctx context.Context, id string, format sheet.Format, w io.Writer) (notes []string, err error) {
	plan, err := m.history.Plan(ctx, id)
	if err != nil {
		return nil, err
	}
	// The export reads the rows more than once, and must see the same each time though the batch runs on.
	var rows []store.Row
	for after := 0; ; after = rows[len(rows)-1].Number {
		page, err := m.history.Rows(ctx, id, "", after, store.MaxPage)
		if err != nil {
			return nil, err
		} else if len(page) == 0 {
			break
		}
		rows = append(rows, page...)
	}
	return sheet.Export(w, format, plan.Header, m.records(ctx, rows))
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
	if row.State == store.RowPending || row.State == store.RowActive {
		return record, nil
	}
	report, err := m.history.Report(ctx, row.TaskID)
	if err != nil {
		return record, store.MustExist(err)
	}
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
	return record, nil
}

// BatchRow is one row of a batch. Its task's report has the rest.
type BatchRow struct {
	Row int `json:"row"`
	// Status is pending, active, or the status with which its task ended.
	Status string `json:"status"`
	TaskID string `json:"taskId,omitempty"`
}

// Rows lists one page of a batch's rows, after a row's number.
func (m *Batches) Rows(ctx context.Context, id string, after, limit int) ([]BatchRow, error) {
	if _, err := m.history.Batch(ctx, id); err != nil {
		return nil, err
	}
	stored, err := m.history.Rows(ctx, id, "", after, min(max(cmp.Or(limit, 100), 1), store.MaxPage))
	rows := make([]BatchRow, len(stored))
	for i, row := range stored {
		rows[i] = BatchRow{row.Number, string(row.State), row.TaskID}
	}
	return rows, err
}
