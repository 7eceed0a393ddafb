// Package task describes one run of a script: what was asked, its report and the files it leaves.
package task

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"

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

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s != Queued && s != Running }

// Source is what asked for a task. The script's handler is told.
type Source string

// The sources of a task.
const (
	Manual    Source = "manual"
	Batch     Source = "batch"
	Scheduled Source = "scheduled"
	MCP       Source = "mcp"
)

const (
	// CodeSaveFailed means that the script ran to its end, but its files could not be written.
	CodeSaveFailed script.Code = "save_failed"
	// CodeDatabaseUnavailable means that the database, or the key to its secrets, could not be used.
	CodeDatabaseUnavailable script.Code = "database_unavailable"
)

// NewID returns a unique id that sorts after earlier ones and is a valid folder name everywhere.
func NewID() string {
	return uuid.Must(uuid.NewV7()).String()
}

// FirstID returns a text that sorts before every id made since t, and after every other. It is "" for the zero time.
func FirstID(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	ms := max(0, t.UnixMilli())
	return fmt.Sprintf("%08x-%04x-0000-0000-000000000000", ms>>16, ms&0xffff)
}

// Params say what a task does with its script.
type Params struct {
	// Tool may be empty if the script has only one.
	Tool string `json:"tool,omitempty"`
	// Input is as the user gave it, before the variables and defaults fill it.
	Input json.RawMessage `json:"input,omitempty"`
	// Variables are the preset's values at the time of submission, or stand in for a preset.
	Variables json.RawMessage `json:"variables,omitempty"`
	// Marked are the paths of the preset's secrets, for [script.WithSecrets].
	Marked  []string `json:"marked,omitempty"`
	Preset  string   `json:"preset,omitempty"`
	Profile string   `json:"profile,omitempty"`
	// Timezone is that of the schedule that made the task. It is the script's too, unless the profile sets one.
	Timezone string `json:"timezone,omitempty"`
	// Today is when the task or its batch was first made, in the zone in which dates such as {{yesterday}} are read.
	Today time.Time `json:"today,omitzero"`
	// Literal has the paths of the fields whose text came from a page. Nobody typed it, so {{yesterday}} is no date there.
	Literal []string `json:"literal,omitempty"`
	// URL, if set, is opened in place of the script's entry URL.
	URL string `json:"url,omitempty"`
	// Timeout, if zero, is the setting of the process that runs the task.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Strict fails a task that ends with warnings.
	Strict bool `json:"strict,omitempty"`
	// Trace keeps the task's traffic and its page's console as evidence.
	Trace bool `json:"trace,omitempty"`
	// Setup is that of the process that made the batch, or that ran the task for a command.
	Setup *Setup `json:"setup,omitempty"`
	// Format1Flags are what format 1 stored in place of Setup: only the flags that were typed, as text.
	Format1Flags map[string][]string `json:"flags,omitempty"`
	// FileName names the script in stack traces.
	FileName string `json:"fileName,omitempty"`
	// Refused, if set, is the error with which the task fails: nobody was there to be refused.
	Refused *script.Error `json:"refused,omitempty"`
}

// Setup holds the settings that a resume or a retry repeats, wherever they were set. Without its
// host map, work meant for a staging server would go to the real site.
type Setup struct {
	HostMap     map[string]string `json:"hostMap,omitempty"`
	Insecure    bool              `json:"insecure,omitempty"`
	Block       []string          `json:"block,omitempty"`
	Timeout     time.Duration     `json:"timeout"`
	LoadTimeout time.Duration     `json:"loadTimeout"`
	// Out is an absolute path, or empty.
	Out string `json:"out,omitempty"`
}

// Now returns the time with the precision that is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
