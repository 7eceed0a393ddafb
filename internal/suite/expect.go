package suite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/har"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const (
	maxDifferences = 20
	maxShownValue  = 1000
)

// comparison gathers differences.
type comparison struct {
	mask  *redact.Redactor
	found []Difference
	more  int
}

func (d *comparison) add(what, expected, actual string) {
	if len(d.found) == maxDifferences {
		d.more++
		return
	}
	d.found = append(d.found, Difference{d.show(what), d.show(expected), d.show(actual)})
}

// show masks before it cuts, so that no half of a secret is left.
func (d *comparison) show(text string) string {
	return clip.Ellipsis(d.mask.Text(text), maxShownValue)
}

func (c *testCase) compare(report *task.Report, trace *runner.Trace, requests []Request) []Difference {
	d, want := &comparison{mask: trace.Redactor}, c.expect
	var failed []string
	for _, r := range requests {
		if r.Outcome == har.ErrNotRecorded.Error() {
			d.add("a request", "one that the recording has; --record makes it anew", r.Method+" "+r.URL)
		}
		if r.Failed {
			failed = append(failed, fmt.Sprintf("%s %s (%s)", r.Method, r.URL, r.Outcome))
		}
	}
	if d.ending(want, report) {
		d.result(c, report)
	}
	if page := report.Page; want.pageStatus != nil && page == nil {
		d.add("pageStatus", strconv.Itoa(*want.pageStatus), "no page")
	} else if want.pageStatus != nil && *want.pageStatus != page.Status {
		d.add("pageStatus", strconv.Itoa(*want.pageStatus), fmt.Sprintf("%d, at %s", page.Status, page.URL))
	}
	var logged []string
	for _, note := range trace.Notes {
		if note.Kind == "error" {
			logged = append(logged, note.Text)
		}
	}
	d.count("consoleErrors", want.consoleErrors, trace.ConsoleErrors, logged)
	d.count("failedRequests", want.failedRequests, len(failed), failed)
	if d.more > 0 {
		d.found = append(d.found, Difference{"other differences", "none", strconv.Itoa(d.more)})
	}
	return d.found
}

// ending reports whether the status is right. If it is not, the result's differences would only be noise.
func (d *comparison) ending(want expectation, report *task.Report) bool {
	switch {
	case report.Status != want.status && report.Error != nil:
		d.add("status", string(want.status), "failed, "+errorText(report.Error))
	case report.Status != want.status:
		d.add("status", string(want.status), string(report.Status))
	case want.error != "" && !isError(report.Error, want.error):
		d.add("error", "the code, or a message with, "+quote(want.error), errorText(report.Error))
	}
	return report.Status == want.status
}

func isError(err *script.Error, want string) bool {
	return string(err.Code) == want || strings.Contains(err.Message, want)
}

func errorText(err *script.Error) string { return string(err.Code) + ": " + err.Message }

func (d *comparison) result(c *testCase, report *task.Report) {
	want, message := c.expect, report.Message
	if message == "" && report.Error != nil {
		message = report.Error.Message
	}
	if !strings.Contains(message, want.message) {
		d.add("message", "one with "+quote(want.message), quote(message))
	}
	if want.data != nil && report.Data == nil && string(want.data) != "null" {
		d.add("data", string(want.data), "nothing")
	} else if want.data != nil {
		d.subset("data", decode(want.data), decode(report.Data))
	}
	if want.schema != nil {
		d.conforms("schema", want.schema, report.Data)
	}
	if c.call != nil && report.Data != nil {
		d.conforms("outputSchema", c.call, report.Data)
	}
	if want.files != nil {
		d.files(want.files, report.Files)
	}
}

func decode(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // valid, or else absent and so null
	return value
}

// subset lets an object have more fields than are wanted. An array must have the same length and order.
func (d *comparison) subset(path string, want, got any) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(want)) {
				if value, has := got[key]; has {
					d.subset(path+"."+key, want[key], value)
				} else {
					d.add(path+"."+key, quote(want[key]), "nothing; the fields are: "+strings.Join(slices.Sorted(maps.Keys(got)), ", "))
				}
			}
			return
		}
	case []any:
		if got, ok := got.([]any); ok {
			if len(got) != len(want) {
				d.add(path+".length", strconv.Itoa(len(want)), strconv.Itoa(len(got)))
			}
			for i := range min(len(want), len(got)) {
				d.subset(fmt.Sprintf("%s[%d]", path, i), want[i], got[i])
			}
			return
		}
	default:
		if want == got || sameNumber(want, got) {
			return
		}
	}
	d.add(path, d.value(path, want), d.value(path, got))
}

// value masks a short secret too, which only its field's name gives away.
func (d *comparison) value(path string, value any) string {
	field := `{` + quote(path[strings.LastIndexByte(path, '.')+1:]) + `:`
	masked := string(d.mask.JSON([]byte(field + quote(value) + `}`)))
	return strings.TrimSuffix(strings.TrimPrefix(masked, field), `}`)
}

// sameNumber holds for 5 and 5.0, but not for two long ids that a float64 would round alike.
func sameNumber(a, b any) bool {
	exact := func(value any) *big.Float {
		text, _ := value.(json.Number)
		number, _ := new(big.Float).SetPrec(512).SetString(string(text))
		return number
	}
	x, y := exact(a), exact(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

// compileSchema makes a tool whose outputSchema it is, so that the two speak exactly the same JSON Schema.
func compileSchema(schema json.RawMessage) (*script.Call, error) {
	if schema == nil {
		return &script.Call{}, nil // the reader has named the mistake
	}
	s, err := script.Parse(fmt.Appendf(nil, `// ==UserScript==
// @name expect
// @match https://example.com/*
// @sellerfeeds-tool {"name":"expect","inputSchema":{"type":"object"},"outputSchema":%s}
// ==/UserScript==
`, schema))
	if err != nil {
		return nil, err
	}
	if err := s.Tools[0].OutputSchemaError(); err != nil {
		return nil, fmt.Errorf("schema %w", err)
	}
	return s.Bind("", nil, nil)
}

func (d *comparison) conforms(what string, call *script.Call, data json.RawMessage) {
	result, _ := call.DecodeResult([]byte(`{"data":` + quote(data) + `}`)) // it has been decoded once
	for _, warning := range result.Warnings {
		d.add(what, "data that fits it", strings.TrimPrefix(warning, "data breaks the tool's outputSchema: "))
	}
}

// files wants each of those listed, or none at all if the list is empty.
func (d *comparison) files(want []expectedFile, got []task.File) {
	names := []string{}
	for _, f := range got {
		names = append(names, f.Name)
	}
	if len(want) == 0 && len(got) > 0 {
		d.add("files", "none", quote(names))
	}
	for _, f := range want {
		if i := slices.Index(names, f.name); i < 0 {
			d.add("files", "one called "+quote(f.name), quote(names))
		} else if !bytes.Contains(got[i].Content, []byte(f.contains)) {
			d.add("the file "+f.name, "one with "+quote(f.contains), quote(string(got[i].Content)))
		}
	}
}

func (d *comparison) count(what string, want *int, got int, examples []string) {
	if want != nil && *want != got {
		d.add(what, strconv.Itoa(*want), strings.Join(append([]string{strconv.Itoa(got)}, examples...), "\n"))
	}
}
