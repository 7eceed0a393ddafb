package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const summaryColumns = `id, status, source, script_id, script_name, tool, profile, batch_id, batch_row, schedule_id, site, notify,
	error_code, summary, warnings, created_at, started_at, CASE WHEN started_at > 0 AND ended_at > started_at THEN ended_at - started_at ELSE 0 END`

func summaryFields(s *task.Summary) []any {
	return []any{
		&s.TaskID, &s.Status, &s.Source, &s.ScriptID, &s.Script, &s.Tool, &s.Profile, &s.BatchID, &s.Row, &s.ScheduleID, &s.Site, &s.Notify,
		&s.ErrorCode, &s.Message, &s.Warnings, asTime(&s.CreatedAt), asTime(&s.StartedAt), &s.DurationMs,
	}
}

// MaxPage is the most that one page of a list holds.
const MaxPage = 1000

// TaskFilter chooses tasks. An empty field chooses all.
type TaskFilter struct {
	Status    task.Status
	Source    task.Source
	ErrorCode script.Code
	// Script is a script's name, which several may share.
	Script, ScriptID, Tool, Profile, BatchID, ScheduleID string
	Since                                                time.Time
	// Search is a part of the input, the message, the script's name or the id, in any letter case.
	Search string
	// Before is the id of the last task on the previous page.
	Before string
	Limit  int
}

// Tasks lists tasks, the newest first.
func (q Queries) Tasks(ctx context.Context, f TaskFilter) ([]task.Summary, error) {
	conditions, args := []string{"TRUE"}, []any{f.Limit}
	for _, c := range [][2]string{
		{"status =", string(f.Status)}, {"source =", string(f.Source)}, {"error_code =", string(f.ErrorCode)},
		{"script_name =", f.Script}, {"script_id =", f.ScriptID}, {"tool =", f.Tool}, {"profile =", f.Profile},
		{"batch_id <> '' AND batch_id =", f.BatchID}, {"schedule_id <> '' AND schedule_id =", f.ScheduleID},
		{"id >=", task.FirstID(f.Since)}, {"id <", f.Before},
	} {
		if c[1] != "" {
			args = append(args, c[1])
			conditions = append(conditions, fmt.Sprintf("%s $%d", c[0], len(args)))
		}
	}
	if f.Search != "" {
		quoted, err := plainjson.Marshal(f.Search) // the input is stored as JSON
		if err != nil {
			return nil, err
		}
		args = append(args, f.Search, string(quoted[1:len(quoted)-1]))
		conditions = append(conditions, q.searchCondition(len(args)-1, len(args)))
	}
	return all(ctx, q, func(s *task.Summary) []any { return append(summaryFields(s), &s.InputStart) },
		`SELECT `+summaryColumns+`, (SELECT substr(input, 1, 4096) FROM task_orders WHERE task_id = tasks.id)
		FROM tasks WHERE `+strings.Join(conditions, " AND ")+` ORDER BY id DESC LIMIT $1`, args...)
}

// searchCondition takes the numbers of two arguments: the text, and the text as JSON escapes it.
func (q Queries) searchCondition(text, escaped int) string {
	position, input := "instr", "CAST(input AS TEXT)"
	if q.store.postgres != nil {
		position, input = "strpos", "convert_from(input, 'UTF8')"
	}
	return fmt.Sprintf(`(%[1]s(lower(id || ' ' || script_name || ' ' || summary), lower($%[3]d)) > 0
		OR (SELECT %[1]s(lower(%[2]s), lower($%[4]d)) FROM task_orders WHERE task_id = tasks.id) > 0)`, position, input, text, escaped)
}

// TaskSummary returns one task's summary.
func (q Queries) TaskSummary(ctx context.Context, id string) (task.Summary, error) {
	return one(ctx, q, "task", id, summaryFields, `SELECT `+summaryColumns+` FROM tasks WHERE id = $1`, id)
}

// Report returns a task's report, without the content of its files.
func (q Queries) Report(ctx context.Context, id string) (*task.Report, error) {
	var summary task.Summary
	report, err := one(ctx, q, "task", id, func(r *task.Report) []any {
		return append(summaryFields(&summary), asRaw(&r.Input), asJSON(&r.Outcome), asRaw(&r.Data))
	}, `SELECT `+summaryColumns+`, input, outcome, data FROM tasks JOIN task_orders o ON o.task_id = id LEFT JOIN task_results r ON r.task_id = id WHERE id = $1`, id)
	if err != nil {
		return nil, err
	}
	if report.Data, err = q.withParts(ctx, id, dataValue, report.Data); err != nil {
		return nil, err
	}
	if mayHaveParts(len(report.Message)) {
		var whole strings.Builder
		if err := q.readParts(ctx, id, messageValue, []byte(report.Message), &whole); err != nil {
			return nil, err
		}
		report.Message = whole.String()
	}
	report.Header = summary.Header
	if report.Error == nil && summary.ErrorCode != "" { // a verdict that the task's own process did not give
		report.Error = &script.Error{Code: summary.ErrorCode, Message: summary.Message}
	}
	return &report, nil
}

// Attachment returns the content of a task's file, by its position in [task.Report.Attachments].
func (q Queries) Attachment(ctx context.Context, id string, position int) ([]byte, error) {
	first, err := one(ctx, q, "task", id, itself[[]byte], `SELECT content FROM task_files WHERE task_id = $1 AND position = $2`, id, position)
	if err != nil {
		return nil, err
	}
	return q.withParts(ctx, id, fileValue(position), first)
}
