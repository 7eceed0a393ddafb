package store

import "testing"

// A caller that works through the rows before it looks at the error must not take a part for the whole.
func TestAQueryThatFailsHalfwayGivesNoRows(t *testing.T) {
	s, err := OpenInMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	rows, err := all(t.Context(), s.Queries, itself[int64], `SELECT abs(column1) FROM (VALUES (1), (2), (-9223372036854775808))`)
	if err == nil || len(rows) > 0 {
		t.Errorf("got %v and the error %v, want only an error", rows, err)
	}
}
