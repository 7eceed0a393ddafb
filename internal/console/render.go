package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

// frame is what stands around a page.
type frame struct {
	Title, Language, Theme, Version string
	// Address is where a change of language leads back to, and Section the first part of its path.
	Address, Section string
	SignedIn         bool
	Notices          []notice
	Page             template.HTML
}

// render answers with a template: for htmx alone, and else inside the frame.
func (r *request) render(name, title string, data any) error {
	return r.write(http.StatusOK, name, title, data)
}

func (r *request) write(status int, name, title string, data any) error {
	var out bytes.Buffer
	err := r.templates.ExecuteTemplate(&out, name, data)
	if err == nil && !r.inPage() {
		f := r.frame(title, template.HTML(out.String()))
		out.Reset()
		err = r.templates.ExecuteTemplate(&out, "frame", f)
	}
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	_, _ = out.WriteTo(r.w) // fails only if the person has left
	return nil
}

func (r *request) frame(title string, page template.HTML) frame {
	f := frame{Title: title, Language: r.tag, Theme: cmp.Or(cookieValue(r.Request, themeCookie), "system"), Address: "/", Page: page}
	if r.Method == http.MethodGet {
		f.Address = r.URL.RequestURI()
	}
	f.Section, _, _ = strings.Cut(strings.Replace(r.URL.Path, "/reviews/", "/scripts/", 1)[1:], "/")
	if f.SignedIn = r.session != nil; f.SignedIn {
		f.Notices, f.Version = r.session.takeNotices(), r.console.config.Version
	}
	return f
}

// functions are what templates may call.
func (l *language) functions() template.FuncMap {
	return template.FuncMap{
		"t": l.t, "word": l.word, "explain": l.explain, "duration": l.duration, "rule": l.describeRule, "changed": changedValue,
		"size": size, "count": func(n int) string { return humanize.Comma(int64(n)) },
		"pretty": pretty, "view": viewOf, "clip": clip.Ellipsis, "join": strings.Join, "lower": strings.ToLower, "highlight": highlight, "diff": diffLines,
		"list":    func(items ...any) []any { return items },
		"seconds": func(ms int64) float64 { return float64(ms) / 1000 },
		"add":     func(a, b int) int { return a + b },
		"iso":     func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	}
}

func (l *language) duration(ms int64) string {
	switch d := time.Duration(ms) * time.Millisecond; {
	case d < time.Second:
		return l.t("%d ms", ms)
	case d < 100*time.Second:
		return l.t("%.1f s", d.Seconds())
	case d < 100*time.Minute:
		return l.t("%.0f min", d.Minutes())
	default:
		return l.t("%.1f h", d.Hours())
	}
}

func size(bytes int) string { return humanize.IBytes(uint64(bytes)) }

// pretty indents JSON, and keeps every digit and the order of its keys.
func pretty(value json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, value, "", "  ") != nil {
		return string(value)
	}
	return out.String()
}

// olderPage is this list's address from after an item on, or "" if the list was not full.
func (r *request) olderPage(shown int, last func() string) string {
	if shown < pageSize {
		return ""
	}
	query := r.URL.Query()
	query.Set("before", last())
	return r.URL.Path + "?" + query.Encode()
}

const pageSize = 50
