package console

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/web"
)

func TestFailuresHaveTheStatusesOfTheAPI(t *testing.T) {
	t.Parallel()
	c := New(Config{Token: token})
	defer c.Close()
	fault := errors.New("write /srv/private: no space left")
	for _, test := range []struct {
		err                     error
		signedIn, shown, logged bool
		status                  int
	}{
		{err: runner.ErrQueueFull, signedIn: true, shown: true, status: http.StatusTooManyRequests},
		{err: refusal.New("choose another"), shown: true, status: http.StatusUnprocessableEntity},
		{err: fault, signedIn: true, shown: true, logged: true, status: http.StatusInternalServerError},
		{err: fault, logged: true, status: http.StatusInternalServerError},
	} {
		var log strings.Builder
		ctx := web.WithLog(t.Context(), slog.New(slog.NewTextHandler(&log, nil)))
		w := httptest.NewRecorder()
		c.serve(func(r *request) error {
			if test.signedIn {
				r.session = &session{}
			}
			return test.err
		}, formSize).ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil))
		shown, logged := strings.Contains(w.Body.String(), test.err.Error()), strings.Contains(log.String(), test.err.Error())
		if w.Code != test.status || shown != test.shown || logged != test.logged {
			t.Errorf("got status %d, shown %t, logged %t; want %+v", w.Code, shown, logged, test)
		}
	}
}
