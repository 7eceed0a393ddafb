package jscheck

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// AsyncForEach lists the lines on which forEach is given an async function, whose promises it drops.
func AsyncForEach(source string) []int {
	if !strings.Contains(source, "forEach") {
		return nil
	}
	code := dotted(source)
	isAsync := map[string]bool{}
	for i, t := range code {
		m := mention{code, i}
		if m.at(-2).Kind == js.AsyncToken && m.at(-1).Kind == js.FunctionToken && js.IsIdentifier(t.Kind) ||
			!m.at(-1).IsDot() && m.at(1).Kind == js.EqToken && m.moved(2).beginsAsyncFunction() {
			isAsync[t.Text] = true
		}
	}
	var lines []int
	for i, t := range code {
		m := mention{code, i}
		if t.Text != "forEach" || !m.at(-1).IsDot() || !m.isCalled() {
			continue
		}
		if m.moved(2).beginsAsyncFunction() || isAsync[m.at(2).Text] && m.at(3).Kind == js.CloseParenToken {
			lines = append(lines, t.Line)
		}
	}
	return slices.Compact(lines)
}

// beginsAsyncFunction tells the keyword from a variable that is named async.
func (m mention) beginsAsyncFunction() bool {
	next := m.at(1).Kind
	return m.at(0).Kind == js.AsyncToken && (next == js.OpenParenToken || js.IsIdentifierName(next))
}
