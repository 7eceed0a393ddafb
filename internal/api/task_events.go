package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	eventInterval = 250 * time.Millisecond
	// quietLimit is below the time after which proxies close a silent connection.
	quietLimit = 15 * time.Second
	// keptLines is how many lines a long log keeps of its start, and of its end.
	keptLines = 1000
)

func (a *API) addTaskEvents() {
	handleStream(a, route{id: "followTask", at: "GET /tasks/{id}/events", summary: "Follow a task: status, log and progress events, then end"},
		"text/event-stream", a.followTask)
}

func (a *API) followTask(ctx context.Context, in *struct {
	ID       string `path:"id"`
	LastLine int    `header:"Last-Event-ID" minimum:"0" doc:"The number of the last log line that the client has."`
},
) (http.HandlerFunc, error) {
	report, err := a.app.Runner.Report(ctx, in.ID)
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, stop := a.whileWaiting(r.Context())
		defer stop()
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("X-Accel-Buffering", "no")
		events := eventStream{w: w, lastLine: in.LastLine}
		for events.tell(report); events.err == nil && !report.Status.Ended(); events.tell(report) {
			var err error
			if report, err = a.app.Runner.Await(ctx, in.ID, eventInterval); err != nil {
				if ctx.Err() == nil {
					events.send("event: error", errorBodyOf(r.Context(), err))
				}
				return
			}
		}
	}, err
}

// eventStream remembers what a client has been told of a task.
type eventStream struct {
	w        http.ResponseWriter
	err      error
	sentAt   time.Time
	status   task.Status
	progress executor.Progress
	lastLine int
}

// tell sends what is new in a report.
func (s *eventStream) tell(report *task.Report) {
	if !report.Status.Ended() {
		s.tellStatus(report)
	}
	s.tellLogs(report)
	if report.Progress != nil && *report.Progress != s.progress {
		s.progress = *report.Progress
		s.send("event: progress", s.progress)
	}
	if report.Status.Ended() {
		s.tellStatus(report)
		linkFiles(report)
		s.send("event: end", report)
	}
	if time.Since(s.sentAt) > quietLimit {
		s.write(": waiting\n\n")
	}
	if s.err == nil {
		s.err = http.NewResponseController(s.w).Flush()
	}
}

func (s *eventStream) tellStatus(report *task.Report) {
	if report.Status != s.status {
		s.status = report.Status
		s.send("event: status", report.Summary())
	}
}

func (s *eventStream) tellLogs(report *task.Report) {
	lines := report.Logs
	if report.Status.Ended() && len(lines) > 2*keptLines {
		lines = lines[:keptLines] // past the cut a line's number is unknown: the end event has those
	}
	for i, line := range lines {
		if number := report.EarlierLogs + i + 1; number > s.lastLine {
			s.lastLine = number
			s.send(fmt.Sprintf("id: %d\nevent: log", number), line)
		}
	}
}

// send relies on compact JSON having no line break, so that no script's text can forge an event.
func (s *eventStream) send(head string, data any) {
	encoded, err := json.Marshal(data)
	if err != nil {
		s.err = err
	}
	s.write("%s\ndata: %s\n\n", head, encoded)
}

func (s *eventStream) write(format string, args ...any) {
	if s.err == nil {
		_, s.err = fmt.Fprintf(s.w, format, args...)
		s.sentAt = time.Now()
	}
}
