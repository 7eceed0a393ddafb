package task

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/script"
)

// Header is what a task's report and its summary share.
type Header struct {
	TaskID string `json:"taskId"`
	Script string `json:"script"`
	// ScriptID is empty for a script that was run from a file.
	ScriptID   string    `json:"scriptId,omitempty"`
	Tool       string    `json:"tool"`
	Source     Source    `json:"source"`
	Status     Status    `json:"status"`
	Profile    string    `json:"profile,omitempty"`
	BatchID    string    `json:"batchId,omitempty"`
	Row        int       `json:"row,omitempty"`
	ScheduleID string    `json:"scheduleId,omitempty"`
	CreatedAt  time.Time `json:"createdAt,omitzero"`
	StartedAt  time.Time `json:"startedAt,omitzero"`
	DurationMs int64     `json:"durationMs"`
}

// Summary is a task's line in a list.
type Summary struct {
	Header
	ErrorCode script.Code `json:"-"`
	// Error is ErrorCode and Message in the shape that a report has. Only lists fill it in.
	Error *script.Error `json:"error,omitempty"`
	// Message is the start of the task's message, or of its error's.
	Message  string `json:"message,omitempty"`
	Warnings int    `json:"warningCount"`
	// InputStart is the start of the masked input, and Input all of it unless it is long. Only lists fill them in.
	InputStart []byte          `json:"-"`
	Input      json.RawMessage `json:"input,omitempty"`
	// Site is the host on which the task works.
	Site string `json:"site,omitempty"`
	// Notify says that channels hear of the task's end.
	Notify bool `json:"-"`
}

// InputLine is the start of the input, for people.
func (s Summary) InputLine() string {
	const length = 120
	text := strings.ToValidUTF8(string(s.InputStart), "")
	return clip.Ellipsis(strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}"), length)
}

// Report is a task as every reader sees it. It holds no unmasked secret outside Data, Links and Files.
type Report struct {
	Header
	Input json.RawMessage `json:"input,omitempty"`
	Data  json.RawMessage `json:"data,omitempty"`
	Outcome
	// NeverBegan says, in the process that ran the task, that its handler was certainly not called.
	NeverBegan bool `json:"-"`
}

// Outcome is what a task produced, but for its data.
type Outcome struct {
	Message  string                 `json:"message,omitempty"`
	Error    *script.Error          `json:"error,omitempty"`
	Links    List[script.Link]      `json:"links"`
	Files    List[File]             `json:"files"`
	Warnings List[string]           `json:"warnings"`
	Logs     List[executor.LogLine] `json:"logs"`
	// EarlierLogs is how many lines came before Logs, while the task runs.
	EarlierLogs int                `json:"earlierLogs,omitempty"`
	Progress    *executor.Progress `json:"progress,omitempty"`
	Page        *executor.Page     `json:"page,omitempty"`
	Evidence    []File             `json:"evidence,omitempty"`
	// RetryAfterMs is the wait that the site asked for, on a task that is rate_limited or an http_error.
	RetryAfterMs int64 `json:"retryAfterMs,omitempty"`
}

// Summary returns the report's line in a list.
func (r *Report) Summary() Summary {
	const length = 200
	s := Summary{Header: r.Header, Message: r.Message, Warnings: len(r.Warnings)}
	if r.Error != nil {
		s.ErrorCode, s.Message = r.Error.Code, r.Error.Message
	}
	if start := []rune(s.Message[:min(len(s.Message), 4*length+1)]); len(start) > length {
		s.Message = string(start[:length]) + "…"
	}
	return s
}

// Stream is the report as a value that [plainjson.Pieces] encodes without a copy of its data or message.
func (r *Report) Stream() *plainjson.Stream {
	s := new(plainjson.Stream)
	s.Value = r.Within(s)
	return s
}

// Within returns a copy of the report that can be a part of the stream's value.
func (r *Report) Within(s *plainjson.Stream) Report {
	short := *r
	short.Data, short.Message = s.Raw(r.Data), s.Text(r.Message)
	return short
}

// Attachments lists the files and then the evidence.
func (r *Report) Attachments() []*File {
	var all []*File
	for _, files := range [][]File{r.Files, r.Evidence} {
		for i := range files {
			all = append(all, &files[i])
		}
	}
	return all
}

// Unsaved returns files without the paths at which one process saved them.
func Unsaved(files []File) []File {
	files = slices.Clone(files)
	for i := range files {
		files[i].Path = ""
	}
	return files
}

// File is a result's file, or a piece of evidence.
type File struct {
	Name   string `json:"name"`
	Format string `json:"format,omitempty"`
	Size   int    `json:"size"`
	// Path is where the file was saved. Its last part is not Name if that was taken.
	Path string `json:"path,omitempty"`
	// URL is where the file is served, in place of Path.
	URL     string `json:"url,omitempty"`
	Content []byte `json:"-"`
}

// List is a slice that is an array in JSON even when it is nil.
type List[T any] []T

// MarshalJSON implements [json.Marshaler].
func (l List[T]) MarshalJSON() ([]byte, error) {
	if l == nil {
		return []byte("[]"), nil
	}
	// Whether & and < are escaped is the outer encoder's choice.
	return plainjson.Marshal([]T(l))
}

// Record copies what a run produced into the report.
func (r *Report) Record(result *executor.Result) {
	r.Message, r.Data, r.Links, r.Warnings = result.Message, result.Data, result.Links, result.Warnings
	r.Logs, r.Progress, r.Page = result.Logs, result.Progress, result.Page
	r.NeverBegan = !result.Started
	r.Files, r.Evidence = describe(result.Files), describe(result.Evidence)
}

// Fail marks the task as failed.
func (r *Report) Fail(err *script.Error) {
	r.Status, r.Error = Failed, err
}

func describe(files []script.File) []File {
	var described []File
	for _, f := range files {
		described = append(described, File{Name: f.Name, Format: f.Format, Size: len(f.Content), Content: f.Content})
	}
	return described
}
