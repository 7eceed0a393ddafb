package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// BatchRow is one row of a batch. Its task's report has the rest.
type BatchRow struct {
	Row int `json:"row"`
	// Status is pending, active, or the status with which its task ended.
	Status string `json:"status"`
	TaskID string `json:"taskId,omitempty"`
	// Cells are those that give its input and its profile.
	Cells task.List[RowCell] `json:"cells"`
	// Attempts are its tasks, the oldest first.
	Attempts task.List[task.Summary] `json:"attempts"`
}

// RowCell is the start of a cell, masked if it is secret.
type RowCell struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Rows lists one page of a batch's rows, in the file's order.
func (m *Batches) Rows(ctx context.Context, id string, filter store.RowFilter) ([]BatchRow, error) {
	for _, state := range filter.States {
		if !slices.Contains([]task.Status{store.RowPending, store.RowActive, task.Succeeded, task.Failed, task.Cancelled}, state) {
			return nil, refusal.Errorf("%q is no status of a row: choose pending, active, succeeded, failed or cancelled", state)
		}
	}
	made, err := m.recipeToShow(ctx, id)
	if err != nil {
		return nil, err
	}
	filter.Limit = min(max(cmp.Or(filter.Limit, 100), 1), store.MaxPage)
	stored, err := m.history.Rows(ctx, id, filter)
	if err != nil {
		return nil, err
	}
	attempts, err := m.history.Attempts(ctx, id, filter)
	if err != nil {
		return nil, err
	}
	completeSummaries(attempts)
	byRow := map[int][]task.Summary{}
	for _, attempt := range attempts {
		byRow[attempt.Row] = append(byRow[attempt.Row], attempt)
	}
	maskSecrets(made, stored)
	rows := make([]BatchRow, len(stored))
	for i, row := range stored {
		rows[i] = BatchRow{Row: row.Number, Status: string(row.State), TaskID: row.TaskID, Cells: inputCells(made.plan, row), Attempts: byRow[row.Number]}
	}
	return rows, nil
}

func inputCells(plan store.Plan, row store.Row) (cells []RowCell) {
	const length = 200
	for i, field := range plan.Fields {
		if text := row.Cells[i].Text; (field != "" || row.Profile != "" && i == plan.ProfileColumn) && text != "" {
			cells = append(cells, RowCell{plan.Header[i], clip.Ellipsis(text, length)})
		}
	}
	return cells
}

// recipeToShow also serves a batch whose script this release would refuse to run.
func (m *Batches) recipeToShow(ctx context.Context, id string) (recipe, error) {
	b, err := m.history.Batch(ctx, id)
	if err != nil {
		return recipe{}, err
	}
	made, err := m.runner.recipeOf(ctx, b)
	if refused, ok := errors.AsType[*script.Error](err); ok && refused.Code == script.CodeInvalidScript {
		return made, nil
	}
	return made, err
}
