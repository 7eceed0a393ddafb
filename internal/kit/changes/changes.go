// Package changes says how the data of one run differs from that of an earlier one.
package changes

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Kind is added, removed or changed.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is a record that came or went, or one field with a new value.
type Change struct {
	Kind Kind `json:"kind" enum:"added,removed,changed"`
	// Key names the row, the record, or both with " / " between them.
	Key string `json:"key"`
	// Field is a dotted path within the record.
	Field  string          `json:"field,omitempty"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// Rules say how data is compared.
type Rules struct {
	// Key is the field that pairs the records of a list. Records without it are paired by their whole content.
	Key string `json:"key,omitempty"`
	// Ignore lists fields by their name, or by the end of their dotted path.
	Ignore []string `json:"ignore,omitempty"`
}

// Result is the data of one task: a run's only one, or that of a batch's row.
type Result struct {
	// ID is the same in each run for the same input, and Label is its name for people.
	ID    string `json:"id,omitempty"`
	Label string `json:"label,omitempty"`
	// Data is empty if the task did not succeed.
	Data json.RawMessage `json:"data,omitempty"`
}

// Compare returns what differs between a baseline and a run, and the next baseline. A result that
// failed has not changed, and keeps its earlier data. With an empty baseline, nothing has changed.
func (r Rules) Compare(baseline, run []Result) (found []Change, next []Result, err error) {
	if len(baseline) == 0 {
		return nil, run, nil
	}
	waiting := make(map[string][]int, len(baseline))
	for i, old := range baseline {
		waiting[old.ID] = append(waiting[old.ID], i)
	}
	c := comparison{Rules: r}
	paired := make([]bool, len(baseline))
	for _, result := range run {
		places := waiting[result.ID]
		if len(places) == 0 {
			if len(result.Data) > 0 {
				c.found = append(c.found, Change{Kind: Added, Key: result.Label, After: result.Data})
				next = append(next, result)
			}
			continue
		}
		old := baseline[places[0]]
		paired[places[0]], waiting[result.ID] = true, places[1:]
		if len(result.Data) == 0 {
			result.Data = old.Data
		}
		if err := c.results(old, result); err != nil {
			return nil, nil, err
		}
		next = append(next, result)
	}
	for i, old := range baseline {
		if !paired[i] && len(old.Data) > 0 {
			c.found = append(c.found, Change{Kind: Removed, Key: old.Label, Before: old.Data})
		}
	}
	return c.found, next, nil
}

func (c *comparison) results(old, result Result) error {
	if len(old.Data) == 0 || bytes.Equal(old.Data, result.Data) {
		return nil
	}
	before, err := c.Decode(old.Data)
	if err != nil {
		return err
	}
	after, err := c.Decode(result.Data)
	if err != nil {
		return err
	}
	c.values(result.Label, "", before, after)
	return nil
}

// Decode keeps every digit of a number, and leaves out the ignored fields.
func (r Rules) Decode(data json.RawMessage) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	if len(r.Ignore) > 0 {
		r.dropIgnored("", value)
	}
	return value, nil
}
