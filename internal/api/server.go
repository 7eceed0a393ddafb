package api

import (
	"cmp"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/web"
)

const (
	headerTimeout = 10 * time.Second
	// readTimeout is for a whole request. A route that takes a large body extends it.
	readTimeout = 30 * time.Second
	idleTimeout = 2 * time.Minute
	// stallTimeout is for each piece of an answer. The whole has no limit, which would cut off streams and downloads.
	stallTimeout = time.Minute
	pieceSize    = 256 << 10
)

// NewServer returns a server that limits, logs and counts the requests of mux, and outlives its panics.
func NewServer(mux *http.ServeMux, log *slog.Logger, metrics *Metrics) *http.Server {
	return &http.Server{
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: smallBody,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r = r.WithContext(web.WithLog(r.Context(), log))
			began, out := time.Now(), &response{ResponseWriter: w}
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "no-store")
			defer func() {
				// The pattern stands for the address, which may hold a signed token.
				route, status, took := cmp.Or(r.Pattern, "none"), cmp.Or(out.status, http.StatusOK), time.Since(began)
				metrics.answered(route, status, took)
				attrs := []any{"route", route, "status", status, "durationMs", took.Milliseconds(), "client", r.RemoteAddr}
				if id := r.PathValue("id"); id != "" {
					attrs = append(attrs, "id", id[:min(len(id), 100)])
				}
				log.Log(r.Context(), levelOf(r, status), "request", attrs...)
			}()
			defer out.recoverPanic(log)
			mux.ServeHTTP(out, r)
		}),
	}
}

func levelOf(r *http.Request, status int) slog.Level {
	switch route := r.Pattern; {
	case route == "GET /static/", r.Method == http.MethodGet && r.Header.Get("Hx-Request") != "" && status == http.StatusOK: // the console's polling
		return slog.LevelDebug
	case route == "GET /healthz", route == "GET /readyz", route == "GET /metrics" && status == http.StatusOK:
		return slog.LevelDebug
	case status >= http.StatusInternalServerError:
		return slog.LevelError
	default:
		return slog.LevelInfo
	}
}

// response notes its status, and gives up on a client that has stopped reading.
type response struct {
	http.ResponseWriter
	status int
}

func (w *response) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(p []byte) (written int, err error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	for piece := range slices.Chunk(p, pieceSize) {
		w.renewDeadline()
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *response) Flush() {
	w.status = cmp.Or(w.status, http.StatusOK)
	w.renewDeadline()
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the next write fails too
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) renewDeadline() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stallTimeout))
}

func (w *response) recoverPanic(log *slog.Logger) {
	failure := recover()
	if failure == nil {
		return
	}
	if failure != any(http.ErrAbortHandler) {
		log.Error("a request panicked", "panic", failure, "stack", string(debug.Stack()))
		if w.status == 0 {
			refuse(http.StatusInternalServerError, "this is a fault in Feedwright: the server's log has the details").write(w)
			return
		}
	}
	panic(http.ErrAbortHandler) // half an answer must not pass for the whole
}
