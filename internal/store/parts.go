package store

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"github.com/feedwright/feedwright/internal/kit/heap"
)

// partSize is the most of a result's data, message or file that one row holds: the databases' drivers
// copy a value several times. The first part stands in the value's own column, and the rest in task_parts.
const partSize = 1 << 20

// The names of a task's values in task_parts.
const (
	dataValue    = "data"
	messageValue = "message"
)

func fileValue(position int) string { return "file " + strconv.Itoa(position) }

func firstPart(value []byte) []byte { return value[:min(len(value), partSize)] }

// addParts stores what follows a value's first part.
func addParts[T ~string | ~[]byte](ctx context.Context, tx *Tx, taskID, name string, rest T) error {
	for start := 0; start < len(rest); start += partSize {
		part := []byte(rest[start:min(len(rest), start+partSize)])
		if _, err := tx.exec(ctx, `INSERT INTO task_parts VALUES ($1, $2, $3, $4)`, taskID, name, start/partSize, part); err != nil {
			return err
		}
	}
	return nil
}

// mayHaveParts allows for a first part that was cut between whole characters.
func mayHaveParts(firstSize int) bool { return firstSize > partSize/2 }

// withParts returns the whole of a value, given its first part.
func (q Queries) withParts(ctx context.Context, taskID, name string, first []byte) ([]byte, error) {
	if !mayHaveParts(len(first)) {
		return first, nil
	}
	var whole bytes.Buffer
	err := q.readParts(ctx, taskID, name, first, &whole)
	return whole.Bytes(), err
}

// readParts writes first and the parts that follow it into memory.
func (q Queries) readParts(ctx context.Context, taskID, name string, first []byte, whole interface {
	io.Writer
	Grow(size int)
},
) error {
	size, err := scalar[int](ctx, q, `SELECT coalesce(sum(length(content)), 0) FROM task_parts WHERE task_id = $1 AND name = $2`, taskID, name)
	if err != nil {
		return err
	}
	heap.Reclaim(size)
	whole.Grow(len(first) + size)
	_, _ = whole.Write(first) // it is in memory
	garbage := 0              // the driver makes a copy of each part
	collect := scanner(func(column any) error {
		part, _ := column.([]byte)
		if garbage += len(part); garbage >= heap.Long {
			heap.Reclaim(garbage)
			garbage = 0
		}
		_, err := whole.Write(part)
		return err
	})
	_, err = all(ctx, q, func(*struct{}) []any { return []any{collect} },
		`SELECT content FROM task_parts WHERE task_id = $1 AND name = $2 ORDER BY number`, taskID, name)
	if err != nil {
		return err
	}
	// If the task has just been pruned, its first part must not pass for the whole.
	_, err = q.TaskSummary(ctx, taskID)
	return err
}
