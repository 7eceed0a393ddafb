package console

import (
	"errors"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

var errNoPage = &store.NotFoundError{Kind: "page"}

// A handler answers a request, or returns why it cannot.
type handler func(*request) error

// request is one request, its answer, and whose it is.
type request struct {
	*http.Request
	*language
	w       http.ResponseWriter
	console *Console
	// session is nil until [Console.signedIn] has found it.
	session     *session
	scriptNames map[string]string
}

func (c *Console) serve(handle handler, maxBody int64) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Referrer-Policy", "same-origin") // with none at all, browsers send no Origin to check
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		in.Body = http.MaxBytesReader(w, in.Body, maxBody)
		r := &request{Request: in, language: languageOf(in), w: w, console: c}
		if c.origins.Check(in) != nil {
			r.refuse(http.StatusForbidden, problem{Message: r.t("This request came from another site, and was refused.")})
		} else if err := handle(r); err != nil {
			r.fail(err)
		}
	})
}

// readForm reads the body, so that a form that arrived in part is never taken for a whole one.
func (r *request) readForm() error {
	const inMemory, uploadTime = 8 << 20, 10 * time.Minute
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return refusal.Mark(r.ParseForm())
	}
	_ = http.NewResponseController(r.w).SetReadDeadline(time.Now().Add(uploadTime)) // else the usual one holds
	err := r.ParseMultipartForm(inMemory)
	if _, diskFailed := errors.AsType[*fs.PathError](err); diskFailed { // a large upload goes to a temporary file
		return err
	}
	return refusal.Mark(err)
}

func (r *request) id() string { return r.PathValue("id") }

func (r *request) name() string { return r.Form.Get("name") }

func (r *request) text(field string) string { return strings.TrimSpace(r.Form.Get(field)) }

func (r *request) checked(field string) bool { return r.Form.Get(field) != "" }

// number is zero for an empty field.
func (r *request) number(field string) (float64, error) {
	if r.text(field) == "" {
		return 0, nil
	}
	n, err := strconv.ParseFloat(r.text(field), 64)
	if err != nil {
		return 0, refusal.New(r.t("%q is not a number.", r.text(field)))
	}
	return n, nil
}

// upload returns the whole of a small text file, be it UTF-8 or the UTF-16 that Notepad can write.
func (r *request) upload() ([]byte, error) {
	file, _, err := r.FormFile("file")
	if err != nil {
		return nil, refusal.New(r.t("Choose a file first."))
	}
	defer file.Close()
	return io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}

// inPage reports whether htmx asked, for a page that stays.
func (r *request) inPage() bool { return r.Header.Get("Hx-Request") != "" }

// goTo ends a change by loading a page, on which the notices appear.
func (r *request) goTo(address string, notices ...string) error {
	for _, text := range notices {
		r.session.tell(notice{Text: text})
	}
	if r.inPage() {
		r.w.Header().Set("Hx-Redirect", address)
	} else {
		http.Redirect(r.w, r.Request, address, http.StatusSeeOther)
	}
	return nil
}

// local returns address if it is a page of this server, and else the home page.
func local(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.ContainsFunc(address, func(r rune) bool { return r == '\\' || r <= ' ' }) {
		return "/"
	}
	return address
}

// problem is a refusal as people see it.
type problem struct {
	Message string
	Fields  []script.FieldError
	BadRows *runner.BadRows
	// SignedOut offers to sign in without leaving the page.
	SignedOut bool
}

func (r *request) fail(err error) {
	status, failure := web.Failure(r.Context(), err)
	p := problem{Message: failure.Message, Fields: failure.Fields}
	p.BadRows, _ = errors.AsType[*runner.BadRows](err)
	missing, isMissing := errors.AsType[*store.NotFoundError](err)
	tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case task.IsFault(failure.Code) && r.session == nil: // the cause is not for a stranger
		p.Message = r.t("The server has a fault. Its log has the details.")
	case failure.Code == task.CodeInternalError:
		p.Message = r.t("The server has a fault. Its log has the details.") + "\n" + failure.Message
	case isMissing && missing.Name == "":
		p.Message = r.t("There is no such page.")
	case isMissing:
		p.Message = r.t("%q does not exist, or has been removed.", missing.Name)
	case isTooLarge:
		p.Message = r.t("This is larger than the limit of %s.", size(int(tooLarge.Limit)))
	case errors.Is(err, multipart.ErrMessageTooLarge):
		p.Message = r.t("This form has too many fields to be sent. Switch it to JSON, and try again.")
	}
	r.refuse(status, p)
}

func (r *request) refuse(status int, p problem) {
	name := "problem-page"
	if r.inPage() {
		name = "problem"
	}
	if err := r.write(status, name, r.t("That did not work"), p); err != nil {
		web.Failure(r.Context(), err) // logs why the page could not be made
		http.Error(r.w, p.Message, status)
	}
}
