package script_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/feedwright/feedwright/script"
)

const (
	shop      = "@match https://shop.example/*"
	plainTool = `@sellerfeeds-tool {"name":"t","description":"Reads.","inputSchema":{"type":"object"}}`
)

// header returns a metadata block in which the given lines begin at line 3.
func header(lines ...string) string {
	return "// ==UserScript==\n// @name Probe\n// " + strings.Join(lines, "\n// ") + "\n// ==/UserScript==\n"
}

func parse(t testing.TB, lines ...string) *script.Script {
	t.Helper()
	s, err := script.Parse([]byte(header(lines...)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func toolTaking(schema string) string {
	return `@sellerfeeds-tool {"name":"t","description":"Reads.","inputSchema":` + schema + `}`
}

func bind(t testing.TB, s *script.Script, input, variables string) *script.Call {
	t.Helper()
	call, err := s.Bind("", []byte(input), []byte(variables))
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func failsWith(t testing.TB, err error, code script.Code, text string) []script.FieldError {
	t.Helper()
	failure, ok := errors.AsType[*script.Error](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Message, text) {
		t.Errorf("got %#v, want %s with %q", err, code, text)
		return nil
	}
	return failure.Fields
}

func warnsOf(t testing.TB, s *script.Script, line int, text string) {
	t.Helper()
	for _, p := range s.Problems {
		if p.Severity == script.SeverityWarning && p.Line == line && strings.Contains(p.Message, text) {
			return
		}
	}
	t.Errorf("no warning of %q on line %d among %v", text, line, s.Problems)
}
