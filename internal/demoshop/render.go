package demoshop

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"strings"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// A view is one reply: a page for a browser, or just its Data under /api/.
type view struct {
	Template string
	Title    string
	Data     any
	LoggedIn bool
}

// A problem is why a request was refused.
type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

func (s *Shop) render(w http.ResponseWriter, r *http.Request, status int, v view) {
	if isAPI(r) {
		encoded, err := json.Marshal(v.Data)
		send(w, status, "application/json", encoded, err)
		return
	}
	v.LoggedIn = s.account.isLoggedIn(r)
	var page bytes.Buffer
	err := templates.ExecuteTemplate(&page, v.Template+".html", v)
	send(w, status, "text/html; charset=utf-8", page.Bytes(), err)
}

func (s *Shop) refuse(w http.ResponseWriter, r *http.Request, status int, code, message string) {
	s.render(w, r, status, view{
		Template: "problem",
		Title:    http.StatusText(status),
		Data:     map[string]problem{"error": {code, message}},
	})
}

func (s *Shop) notFound(w http.ResponseWriter, r *http.Request) {
	s.refuse(w, r, http.StatusNotFound, "not_found", "There is nothing at this address.")
}

// send writes content, or the error that came of making it.
func send(w http.ResponseWriter, status int, contentType string, content []byte, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(content) // A visitor who has left needs no answer.
}

// returnPath is the form's "next" value if that is a path in the shop, else fallback.
func returnPath(r *http.Request, fallback string) string {
	next := r.FormValue("next")
	// Browsers read a backslash as a slash and skip tabs and line breaks.
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsAny(next, "\\\t\r\n") {
		return fallback
	}
	return next
}
