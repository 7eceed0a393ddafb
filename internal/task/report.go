// Package task describes one run of a script: its id, its report and the files it leaves.
package task

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

// Status is where a task stands.
type Status string

// A task is queued, then running, then one of the other three for good.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Source is what asked for a task. The script's handler is told.
type Source string

// The sources of a task.
const (
	Manual    Source = "manual"
	Batch     Source = "batch"
	Scheduled Source = "scheduled"
	MCP       Source = "mcp"
)

// CodeSaveFailed means that the script ran to its end, but its files could not be written.
const CodeSaveFailed script.Code = "save_failed"

// NewID returns a unique id that sorts after earlier ones and is a valid folder name everywhere.
func NewID() string {
	return uuid.Must(uuid.NewV7()).String()
}

// Report is a task as every reader sees it. It holds no unmasked secret outside Data, Links and Files.
type Report struct {
	TaskID     string                 `json:"taskId"`
	Script     string                 `json:"script"`
	Tool       string                 `json:"tool"`
	Source     Source                 `json:"source"`
	Status     Status                 `json:"status"`
	Input      json.RawMessage        `json:"input,omitempty"`
	Message    string                 `json:"message,omitempty"`
	Data       json.RawMessage        `json:"data,omitempty"`
	Links      List[script.Link]      `json:"links"`
	Files      List[File]             `json:"files"`
	Warnings   List[string]           `json:"warnings"`
	Logs       List[executor.LogLine] `json:"logs"`
	Progress   *executor.Progress     `json:"progress,omitempty"`
	Page       *executor.Page         `json:"page,omitempty"`
	Error      *script.Error          `json:"error,omitempty"`
	Evidence   []File                 `json:"evidence,omitempty"`
	StartedAt  time.Time              `json:"startedAt,omitzero"`
	DurationMs int64                  `json:"durationMs"`
}

// File is a result's file, or a piece of evidence.
type File struct {
	Name   string `json:"name"`
	Format string `json:"format,omitempty"`
	Size   int    `json:"size"`
	// Path is where the file was saved. Its last part is not Name if that was taken.
	Path    string `json:"path,omitempty"`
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
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode([]T(l))
	return b.Bytes(), err
}

// Record copies what a run produced into the report.
func (r *Report) Record(result *executor.Result) {
	r.Message, r.Data, r.Links, r.Warnings = result.Message, result.Data, result.Links, result.Warnings
	r.Logs, r.Progress, r.Page = result.Logs, result.Progress, result.Page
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
