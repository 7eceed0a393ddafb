package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/sheet"
)

// previewedRows is how many rows' input a preview shows.
const previewedRows = 10

// checkRows uses every core, and keeps only the mistakes that will be listed.
func (d *draft) checkRows(ctx context.Context, program *scripts.Program) error {
	d.Inputs = make([]json.RawMessage, min(len(d.rows), previewedRows))
	cores := runtime.GOMAXPROCS(0)
	found := make([]BadRows, cores)
	var secret atomic.Bool
	var checkers sync.WaitGroup
	for part := range cores {
		checkers.Go(func() {
			checker := rowChecker{draft: d, program: program, filled: make([]bool, len(d.plan.Fields))}
			for i := part * len(d.rows) / cores; i < (part+1)*len(d.rows)/cores && ctx.Err() == nil; i++ {
				if err := checker.check(ctx, i); err != nil {
					found[part].add(d.rows[i].Number, err)
				}
			}
			secret.CompareAndSwap(false, checker.foundSecret)
		})
	}
	checkers.Wait()
	d.secret = d.secret || secret.Load()
	var bad BadRows
	for _, part := range found {
		bad.Count, bad.First = bad.Count+part.Count, append(bad.First, part.First...)
	}
	bad.First = bad.First[:min(len(bad.First), listedBadRows)]
	if ctx.Err() == nil && bad.Count > 0 {
		return &bad
	}
	return ctx.Err()
}

// rowChecker checks some of a draft's rows. Making a whole task costs twice as much as checking
// its input, so it makes one only for the preview, and where a row may be the first with a secret.
type rowChecker struct {
	*draft
	program *scripts.Program
	// filled marks the columns that have had a value.
	filled      []bool
	foundSecret bool
}

func (c *rowChecker) check(ctx context.Context, index int) error {
	row := c.rows[index]
	if mayBeFirst := !c.foundSecret && c.hasNewFields(row); index >= previewedRows && !mayBeFirst {
		req, err := rowRequest(c.program, c.plan, row)
		if err != nil {
			return err
		}
		call, err := bindParams(c.program, req.Params)
		if err != nil {
			return withHeadings(err, c.plan)
		}
		return c.files.check(ctx, (&PendingTask{call: call}).fileValues())
	}
	pending, err := rowTask(c.program, c.plan, row)
	if err != nil {
		return err
	}
	c.foundSecret = c.foundSecret || pending.Stored.Secret
	if index == 0 && pending.Refused == nil {
		c.StandingInput = pending.StandingInput()
	}
	if index < previewedRows {
		c.Inputs[index] = pending.Stored.MaskedInput
	}
	return cmp.Or(pending.Refused, c.files.check(ctx, pending.fileValues()))
}

// hasNewFields says whether a row fills a column for the first time, or has JSON, which may hold any field.
func (c *rowChecker) hasNewFields(row sheet.Row) (found bool) {
	for i, field := range c.plan.Fields {
		cell := row.Cells[i]
		text := strings.TrimSpace(cell.Text)
		if field == "" || text == "" {
			continue
		}
		found = found || !c.filled[i] || text[0] == '{' || text[0] == '['
		// These are no secret even in a secret field, so a later value may still be the first.
		c.filled[i] = c.filled[i] || text != redact.Mask && !strings.EqualFold(text, "null")
	}
	return found
}
