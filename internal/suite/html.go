package suite

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"strings"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
)

//go:embed report.html
var reportPage string

// WriteHTML writes the report as one page, which runs no script and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"files":       r.byFile,
		"seconds":     seconds,
		"ordinal":     func(index int) int { return index + 1 },
		"screenshots": func(a Attempt) []task.File { return a.screenshots },
		"mismatches":  func(a Attempt) []mismatch { return a.mismatches },
		"picture":     func(s Step) []byte { return s.picture },
		"image": func(format string, content []byte) template.URL {
			return template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(content))
		},
		"indent": func(data json.RawMessage) (string, error) {
			var out bytes.Buffer
			err := json.Indent(&out, data, "", "  ")
			return out.String(), err
		},
	}).Parse(reportPage)
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := page.Execute(&text, r); err != nil {
		return err
	}
	// Escaping leaves the characters that are invisible, or that reorder the text around them.
	_, err = io.WriteString(w, term.Safe(strings.ReplaceAll(text.String(), "\r\n", "\n")))
	return err
}
