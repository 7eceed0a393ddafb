package executor

import (
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/script"
)

// Result is what a task produced, whether or not it succeeded. Secrets are masked in all of it
// but Data, Links and Files.
type Result struct {
	script.Result
	Logs     []LogLine
	Progress *Progress
	// Page is where the task ran or stopped. It is nil in offscreen mode.
	Page *Page
	// Evidence is a screenshot, the HTML and an outline of a failed task's page, as far as they could be had.
	Evidence []script.File
	// RetryAfter is the wait that the site last asked for in a Retry-After header.
	RetryAfter time.Duration
	// Started is false only if the handler was certainly not called.
	Started bool
	// Setback is set if the task failed before any of the script's code ran, for a cause that is
	// neither the script nor the site: it wraps [ErrConnectionPaused], or an error of the profile's store.
	// Such a task may be run again.
	Setback error
}

// Event is one piece of news from a running task. One of its fields is set.
type Event struct {
	Log      *LogLine
	Progress *Progress
}

// LogLine is a line of a task's log.
type LogLine struct {
	Time    time.Time       `json:"time"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// Progress is a script's own count of its work. Total is zero if it gave none.
type Progress struct {
	Current float64 `json:"current"`
	Total   float64 `json:"total"`
}

// Page is a document that a task opened. Status is zero if no server answered for it.
type Page struct {
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"`
	// Login marks a page with a password field, to which the site sent the tab in place of the one asked for.
	Login bool `json:"login,omitempty"`
}

// BrowserInfo describes the browser in use.
type BrowserInfo struct {
	// Path is empty for a browser that was already running.
	Path      string
	Product   string
	Sandboxed bool
	// Route says how a task reaches the network unless its profile has a proxy, such as "direct". In a browser
	// that was already running, that holds only for SellerFeeds.fetch.
	Route string
	// RouteWarning says which of the machine's proxy settings could not be followed, or is empty.
	RouteWarning string
}
