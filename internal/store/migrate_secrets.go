package store

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/task"
)

// hideFormat1Secrets masks and encrypts what format 1 kept in the clear under names that it did not know
// as secret, such as pwd. Without the key it still masks. Its SQL is that of format 1.
func (s *Store) hideFormat1Secrets(ctx context.Context) error {
	for _, step := range []struct {
		table string
		hide  func(*Tx, context.Context, string) error
	}{{"tasks", (*Tx).hideInTask}, {"schedules", (*Tx).hideInSchedule}, {"batches", (*Tx).hideInBatch}} {
		ids, err := all(ctx, s.Queries, itself[string], `SELECT id FROM `+step.table)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(ids, 500) {
			err := s.Update(ctx, func(tx *Tx) error {
				for _, id := range some {
					if err := step.hide(tx, ctx, id); err != nil && !IsKeyFault(err) && !IsNotFound(err) {
						return err
					}
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx *Tx) hideInTask(ctx context.Context, id string) error {
	var summary string
	var input, terms []byte
	var outcome task.Outcome
	_, err := one(ctx, tx.Queries, "task", id, func(*struct{}) []any { return []any{&summary, &input, &terms, asJSON(&outcome)} },
		`SELECT summary, input, terms, outcome FROM tasks JOIN task_orders o ON o.task_id = id LEFT JOIN task_results r ON r.task_id = id WHERE id = $1`, id)
	if err != nil {
		return err
	}
	var params task.Params
	if err := tx.unseal(ctx, "task "+id, terms, &params); err != nil && !IsKeyFault(err) {
		return err
	}
	r := redact.New()
	r.Learn(params.Variables)
	masked := r.Learn(input)
	for i, line := range outcome.Logs {
		r.LearnText(line.Message)
		outcome.Logs[i].Data = r.Learn(line.Data)
		outcome.Logs[i].Message = r.Text(line.Message)
	}
	if !r.HasSecrets() {
		return nil
	}
	maskOutcome(r, &outcome)
	encoded, err := plainjson.Marshal(outcome)
	if err != nil {
		return err
	}
	if _, err := tx.exec(ctx, `UPDATE task_results SET outcome = $2 WHERE task_id = $1`, id, encoded); err != nil {
		return err
	}
	if _, err := tx.exec(ctx, `UPDATE tasks SET summary = $2 WHERE id = $1`, id, r.Text(summary)); err != nil || bytes.Equal(masked, input) {
		return err
	}
	if _, err := tx.exec(ctx, `UPDATE task_orders SET input = $2 WHERE task_id = $1`, id, []byte(masked)); err != nil {
		return err
	}
	return tx.sealInPlace(ctx, "task "+id, terms, `UPDATE task_orders SET terms = $1 WHERE task_id = $2`, id)
}

func maskOutcome(r *redact.Redactor, outcome *task.Outcome) {
	outcome.Message = r.Text(outcome.Message)
	for i, warning := range outcome.Warnings {
		outcome.Warnings[i] = r.Text(warning)
	}
	if failure := outcome.Error; failure != nil {
		failure.Message, failure.Stack = r.Text(failure.Message), r.Text(failure.Stack)
	}
	if page := outcome.Page; page != nil {
		page.URL = r.Text(page.URL)
	}
}

func (tx *Tx) hideInSchedule(ctx context.Context, id string) error {
	input, err := one(ctx, tx.Queries, "schedule", id, itself[[]byte], `SELECT input FROM schedules WHERE id = $1`, id)
	if err != nil || len(input) == 0 {
		return err
	}
	_, err = tx.exec(ctx, `UPDATE schedules SET input = $2 WHERE id = $1`, id, []byte(redact.New().Learn(input)))
	return err
}

func (tx *Tx) hideInBatch(ctx context.Context, id string) error {
	stored, err := one(ctx, tx.Queries, "batch", id, itself[[]byte], `SELECT plan FROM batch_plans WHERE batch_id = $1`, id)
	if err != nil {
		return err
	}
	encoded, plain := vault.OpenPlain(stored)
	var plan Plan
	if !plain {
		return nil
	} else if err := json.Unmarshal(encoded, &plan); err != nil {
		return err
	}
	if !slices.ContainsFunc(slices.Concat(plan.Header, plan.Fields), redact.IsSecretName) && bytes.Equal(redact.New().Learn(plan.Input), plan.Input) {
		return nil
	}
	rows, err := all(ctx, tx.Queries, func(r *Row) []any { return []any{&r.Number, &r.sealed} }, `SELECT number, cells FROM batch_rows WHERE batch_id = $1`, id)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := tx.sealInPlace(ctx, "batch "+id, row.sealed, `UPDATE batch_rows SET cells = $1 WHERE batch_id = $2 AND number = $3`, id, row.Number); err != nil {
			return err
		}
	}
	return tx.sealInPlace(ctx, "batch "+id, stored, `UPDATE batch_plans SET plan = $1 WHERE batch_id = $2`, id)
}

// sealInPlace encrypts a value that is stored plain, and gives it to update as $1.
func (tx *Tx) sealInPlace(ctx context.Context, label string, stored []byte, update string, args ...any) error {
	encoded, plain := vault.OpenPlain(stored)
	if !plain {
		return nil
	}
	sealed, err := tx.seal(ctx, label, json.RawMessage(encoded), true)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, update, append([]any{sealed}, args...)...)
	return err
}
