package inject

import (
	"encoding/json"
	"strings"
)

// Setup is the first argument of the shim's load.
type Setup struct {
	// Binding names the DevTools binding, and Token must begin every message sent through it.
	Binding string `json:"binding"`
	Token   string `json:"token"`
	// Mark is the one given to [Prepare].
	Mark string `json:"mark"`
	// Global makes SellerFeeds a property of the global object too.
	Global bool `json:"global"`
	// Sandbox removes what an offscreen script must not have.
	Sandbox bool `json:"sandbox"`
	// MainWorld says that the script shares its globals with the page.
	MainWorld bool              `json:"mainWorld"`
	MaxSize   int               `json:"maxSize"`
	KeptLines int               `json:"keptLines"`
	Script    map[string]string `json:"script"`
}

// Task is what the handler gets.
type Task struct {
	TaskID    string          `json:"taskId"`
	Tool      string          `json:"tool"`
	Input     json.RawMessage `json:"input"`
	Variables json.RawMessage `json:"variables"`
	Source    string          `json:"source"`
	// State is what Feedwright.nextPage was given on the page before.
	State json.RawMessage `json:"state,omitempty"`
}

// Command says what a message from the shim is.
type Command string

// The commands, each with the text that follows it.
const (
	Part        Command = "part"        // the beginning of the next message's text
	Ready       Command = "ready"       // the content of the page's meta refresh, if any: a handler is registered
	Logs        Command = "logs"        // a LogBundle
	Progress    Command = "progress"    // {current, total}
	Warning     Command = "warning"     // plain text
	Fetch       Command = "fetch"       // a FetchRequest
	Act         Command = "act"         // an Action
	Step        Command = "step"        // plain text: a call of the Feedwright global has begun
	Downloading Command = "downloading" // the address of a download that the page has asked for
	Input       Command = "input"       // the address of the link, if any: the script has clicked or typed
	Reacted     Command = "reacted"     // nothing: the page has had time to react to an Input, or since a call of awaitReaction
	Working     Command = "work"        // a Work, from when the handler has returned
	ThrewLate   Command = "threw-late"  // a Failure of the code that follows onTask
	Threw       Command = "threw"       // a Failure, which ends the task
	Unencodable Command = "unencodable" // a Failure: why JSON cannot hold the result
	Returned    Command = "returned"    // the handler's value in JSON, or nothing
)

// Split takes apart a binding's payload. It reports false for one that the token's shim did not send.
func Split(payload, token string) (command Command, text string, ok bool) {
	rest, ok := strings.CutPrefix(payload, token+" ")
	if !ok {
		return "", "", false
	}
	name, text, ok := strings.Cut(rest, " ")
	return Command(name), text, ok
}

// LogBundle is some lines of the log, which follow Dropped lines that were never sent.
type LogBundle struct {
	Dropped int `json:"dropped"`
	Lines   []struct {
		UnixMilli int64           `json:"time"`
		Message   string          `json:"message"`
		Data      json.RawMessage `json:"data"`
	} `json:"lines"`
}

// Failure is a thrown value.
type Failure struct {
	Message string `json:"message"`
	Stack   string `json:"stack"`
	Code    string `json:"code"`
}

// Work is what the script has begun and not yet seen to its end.
type Work struct {
	// Done says that nothing is open, and that nothing is about to be.
	Done bool `json:"done"`
	// Reads are its own GET and HEAD requests. Writes are its other requests, and its calls of the Feedwright global.
	Reads  Open `json:"reads"`
	Writes Open `json:"writes"`
	// Rejection is the first that nothing has handled.
	Rejection *Failure `json:"rejection"`
}

// Open counts pieces of work, and names the oldest.
type Open struct {
	Count int    `json:"count"`
	First string `json:"first"`
}

// FetchRequest is a call of SellerFeeds.fetch.
type FetchRequest struct {
	ID      int         `json:"id"`
	URL     string      `json:"url"`
	Method  string      `json:"method"`
	Headers [][2]string `json:"headers"`
	Body    *string     `json:"body"`
}

// ReplyHead answers a [FetchRequest], after its body.
type ReplyHead struct {
	Error      string      `json:"error,omitempty"`
	Status     int         `json:"status"`
	StatusText string      `json:"statusText"`
	URL        string      `json:"url"`
	Redirected bool        `json:"redirected"`
	Headers    [][2]string `json:"headers"`
	Charset    string      `json:"charset"`
}

// Action is something that the Feedwright global needs the runner to do. It is answered by its ID.
type Action struct {
	ID     int        `json:"id"`
	Kind   ActionKind `json:"kind"`
	Text   string     `json:"text"`
	X      float64    `json:"x"`
	Y      float64    `json:"y"`
	Width  float64    `json:"width"`
	Height float64    `json:"height"`
}

// ActionKind says what an [Action] is.
type ActionKind string

// The kinds, each with the fields that it uses.
const (
	Move       ActionKind = "move"       // the pointer, to X and Y
	Click      ActionKind = "click"      // at X and Y
	Type       ActionKind = "type"       // Text
	Press      ActionKind = "press"      // the key that Text names
	Screenshot ActionKind = "screenshot" // named Text, of an area of the page or else of what is in view
	Next       ActionKind = "next"       // the page is about to be turned, with Text as the state
	Acted      ActionKind = "acted"      // the action that turns it has returned
)

// DatabaseCopy is an origin's IndexedDB databases, by name.
type DatabaseCopy struct {
	Databases map[string]json.RawMessage `json:"databases"`
	// Lost lists what is left out: the values of a type or, with no type, a whole database.
	Lost []struct {
		Database string `json:"database"`
		Type     string `json:"type"`
	} `json:"lost"`
}
