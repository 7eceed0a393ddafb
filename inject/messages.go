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
	MainWorld bool `json:"mainWorld"`
	// PolicyLimit, if set, says that this browser holds the script to the page's policy. Policies are the page's headers that state it.
	PolicyLimit string `json:"policyLimit"`
	Policies    string `json:"policies"`
	// DialogEvent, if set, is the one given to [AskScriptFirst].
	DialogEvent string            `json:"dialogEvent"`
	MaxSize     int               `json:"maxSize"`
	KeptLines   int               `json:"keptLines"`
	Script      map[string]string `json:"script"`
	Manager     *Manager          `json:"manager,omitempty"`
}

// Manager sets up the functions of userscript managers.
type Manager struct {
	// Grants are names such as GM_getValue.
	Grants []string `json:"grants"`
	// Values are the script's keys, each with its JSON.
	Values [][2]string `json:"values"`
	// Info is added to GM_info.script.
	Info map[string]any `json:"info"`
}

// ValueChange is a call of GM_setValue or, without JSON, of GM_deleteValue.
type ValueChange struct {
	Key  string `json:"key"`
	JSON string `json:"json"`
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
	// Files become File objects in Input.
	Files []InputFile `json:"files,omitempty"`
}

// InputFile is a file, and the path to its place in a task's input.
type InputFile struct {
	Path    []string `json:"path"`
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Content []byte   `json:"content"`
}

// Command says what a message from the shim is.
type Command string

// The commands, each with the text that follows it.
const (
	Size        Command = "size"        // how many bytes the next message's text has, if it comes in parts
	Part        Command = "part"        // the beginning of the next message's text
	Ready       Command = "ready"       // the content of the page's meta refresh, if any: a handler is registered
	Logs        Command = "logs"        // a LogBundle
	Progress    Command = "progress"    // {current, total}
	Warning     Command = "warning"     // plain text
	Fetch       Command = "fetch"       // a FetchRequest
	Abort       Command = "abort"       // the id of a FetchRequest that is no longer wanted
	Value       Command = "value"       // a ValueChange
	Style       Command = "style"       // the text of a style sheet that was added in a sandbox
	Calling     Command = "call"        // a Call
	Turning     Command = "turn"        // a Turn
	Acted       Command = "acted"       // nothing: the action of a Turn has returned
	Answered    Command = "answered"    // {type, message, accepted}: a listener in the page has answered a dialog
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

// Call is one try at something that the Feedwright global needs the runner to do. It gets an [Answer] by its ID.
type Call struct {
	ID     int    `json:"id"`
	Method string `json:"method"`
	// Page is a pop-up's id, or empty for the task's own page.
	Page   string          `json:"page"`
	Target *Target         `json:"target"`
	Args   json.RawMessage `json:"args"`
}

// Target is a locator. Only the agent reads its steps.
type Target struct {
	// Frames holds the steps that find each frame on the way, from the outside in.
	Frames []json.RawMessage `json:"frames"`
	Steps  json.RawMessage   `json:"steps"`
	// Lenient takes the first visible match, where a locator would refuse several.
	Lenient bool `json:"lenient"`
}

// Answer has at most one of its fields. After an Obstacle the script tries again, and after an Error it does not.
type Answer struct {
	Value    json.RawMessage `json:"value,omitempty"`
	Obstacle string          `json:"obstacle,omitempty"`
	Error    string          `json:"error,omitempty"`
}

// Turn asks to go to the next page. It gets an [Answer] by its ID.
type Turn struct {
	ID int `json:"id"`
	// State is JSON, for the next page's handler.
	State string `json:"state"`
}

// PageEvent tells the script what has happened in its page, or in the pop-up Page.
type PageEvent struct {
	// Kind is navigated, closed, popup, download, document, response, dialog, declined or filechooser.
	Kind string `json:"kind"`
	Page string `json:"page"`
	URL  string `json:"url,omitempty"`
	// Text is a pop-up's id, a download's name or a prompt's default.
	Text    string `json:"text,omitempty"`
	Status  int    `json:"status,omitempty"`
	Dialog  string `json:"dialog,omitempty"`
	Message string `json:"message"`
	// Request is the number by which a call refers to a response, a dialog or a file chooser.
	Request int `json:"request,omitempty"`
}

// DatabaseCopy is an origin's IndexedDB databases, by name.
type DatabaseCopy struct {
	Databases map[string]json.RawMessage `json:"databases"`
	// Lost lists what is left out: the values of a type or, with no type, a whole database.
	Lost []struct {
		Database string `json:"database"`
		Type     string `json:"type"`
	} `json:"lost"`
}
