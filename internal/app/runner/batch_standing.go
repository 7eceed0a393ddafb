package runner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// PreviewWithFiles also returns the files that the input and the rows name, for a schedule to keep.
func (m *Batches) PreviewWithFiles(ctx context.Context, req BatchRequest) (*Preview, []store.InputFile, error) {
	d, err := m.draftBatch(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	var files []store.InputFile
	for _, file := range d.files.sorted() {
		content, err := readFile(ctx, file.source, file.value)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, store.InputFile{Text: file.value.Text, Content: content})
	}
	return &d.Preview, files, nil
}

// Results lists each row's data, under an id that its input cells give it in any batch.
func (m *Batches) Results(ctx context.Context, id string) ([]changes.Result, error) {
	made, err := m.recipeToShow(ctx, id)
	if err != nil {
		return nil, err
	}
	var results []changes.Result
	for page := (store.RowFilter{Limit: store.MaxPage}); ; {
		rows, err := m.history.Rows(ctx, id, page)
		if err != nil || len(rows) == 0 {
			return results, err
		}
		data, err := m.history.RowData(ctx, id, page)
		if err != nil {
			return nil, err
		}
		ids := make([]string, len(rows))
		for i, row := range rows {
			ids[i] = rowID(made.plan, row)
		}
		maskSecrets(made, rows)
		for i, row := range rows {
			results = append(results, changes.Result{ID: ids[i], Label: rowLabel(made.plan, row), Data: ComparedData(row.State, data[row.Number])})
		}
		page.After = rows[len(rows)-1].Number
	}
}

// ComparedData is empty for a task that did not succeed, and only for that.
func ComparedData(status task.Status, data json.RawMessage) json.RawMessage {
	if status != task.Succeeded {
		return nil
	}
	if len(data) == 0 {
		return json.RawMessage("null")
	}
	return data
}

// rowID does not depend on the columns' order. It is a hash, since a cell may be secret.
func rowID(plan store.Plan, row store.Row) string {
	input := map[string]string{}
	for i, field := range plan.Fields {
		if text := strings.TrimSpace(row.Cells[i].Text); field != "" && text != "" {
			input[field] = text
		}
	}
	if row.Profile != "" { // no field has an empty name
		input[""] = row.Profile
	}
	encoded, _ := plainjson.Marshal(input) // every string can be encoded
	return fmt.Sprintf("%.16x", sha256.Sum256(encoded))
}

func rowLabel(plan store.Plan, row store.Row) string {
	var texts []string
	for _, cell := range inputCells(plan, row) {
		texts = append(texts, strings.TrimSpace(cell.Text))
	}
	return strings.Join(texts, ", ")
}

// Encoding is that of a text file for which none is given.
func (r *Runner) Encoding() string { return r.config.Encoding }
