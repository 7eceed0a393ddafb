package console

import (
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
)

func TestListsBecomeTables(t *testing.T) {
	for data, want := range map[string]string{
		`{"id":12345678901234567890,"tags":["a"],"rows":[{"a":1},{"b":null,"a":"x"}]}`: `{[{id 12345678901234567890} {tags ["a"]}] [{rows [a b] [[1 ] [x null]] 2 false}] false}`,
		`["a",{"b":1}]`: `{[] [{ [ b] [[a ] [ 1]] 2 false}] false}`,
		`"text"`:        `{[{ text}] [] false}`,
	} {
		expect(t, data, viewOf([]byte(data)), want)
	}
	long := viewOf([]byte(`[` + strings.Repeat(`{"a":1},`, maxRows) + `{"a":1}]`))
	expect(t, "a long list", []any{len(long.Tables[0].Rows), long.Tables[0].Total, long.Cut}, []any{maxRows, maxRows + 1, true})
}

func TestOneFailureAmongManyShowsInTheChart(t *testing.T) {
	bars := newChart([]runner.Day{{}, {Succeeded: 10000, Failed: 1, TotalMs: 50000}}).Bars
	if empty, full := bars[0], bars[1]; empty.SucceededHeight()+empty.FailedHeight() != 0 || full.FailedHeight() < 1 || full.FailedTop < -0.01 {
		t.Errorf("got %+v", bars)
	}
}

func TestHighlightingShowsWhatRuns(t *testing.T) {
	lines := highlight("const a = /'/; // x\u2028eval(`b${1}`)\r\n/* c\n*/", nil)
	expect(t, "the lines", fmt.Sprint(lines), "[{1  [{keyword const} {  } { a} {  } { =} {  } {string /'/} { ;} {comment  // x⟨U+2028⟩} { eval} { (} {string `b${} {number 1} {string }`} { )}]} "+
		"{2  [{comment /* c}]} {3  [{comment */}]}]")
}

func FuzzHighlightingKeepsTheText(f *testing.F) {
	f.Add(formScript)
	f.Add("a = `x${'\\\n'}` /= # \"\x00\xff /[/")
	f.Fuzz(func(t *testing.T, source string) {
		var shown strings.Builder
		for _, line := range highlight(source, nil) {
			for _, span := range line.Spans {
				shown.WriteString(span.Text)
			}
		}
		if source == strings.ToValidUTF8(source, "") && len(source) <= maxColoured {
			expect(t, "the text", shown.String(), lineBreak.ReplaceAllString(reveal(source), ""))
		}
	})
}
