package executor

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A sign-on host, a "please wait" page and a page with a meta refresh soon send the tab on.
// They get some time to do so before they are judged. The runner only waits: it solves nothing.

// graceTime is how long such a page gets. Only tests change it.
var graceTime = 5 * time.Second

const (
	maxRefreshDelay = 5 * time.Second
	// reloadTime is how long a page may keep reloading itself. After that it is taken as it is: a dashboard, perhaps.
	reloadTime = 10 * time.Second
)

var (
	waitingStatuses = []int{http.StatusAccepted, http.StatusUnauthorized, http.StatusForbidden, http.StatusServiceUnavailable}
	// Browsers drop the fraction of a second.
	refreshSeconds = regexp.MustCompile(`^\s*(?:(\d+)|\.)[\d.]*(?:[\s;,]|$)`)
)

// noteRefresh takes the content of a Refresh header or of a meta refresh.
func (d *document) noteRefresh(content string) {
	match := refreshSeconds.FindStringSubmatch(content)
	if match == nil {
		return
	}
	if seconds, err := strconv.ParseUint("0"+match[1], 10, 16); err == nil && time.Duration(seconds)*time.Second <= maxRefreshDelay {
		d.refreshesAfter = new(time.Duration(seconds) * time.Second)
	}
}

// graceEnd is zero until the document is idle.
func (d *document) graceEnd() time.Time {
	if d.idleAt.IsZero() {
		return time.Time{}
	}
	return d.idleAt.Add(graceTime)
}

// refreshEnd is when a refresh should have begun. It is zero until the document has loaded, since the delay counts from then.
func (d *document) refreshEnd() time.Time {
	if d.refreshesAfter == nil || d.loadedAt.IsZero() {
		return time.Time{}
	}
	return d.loadedAt.Add(*d.refreshesAfter + responsive)
}

func (d *document) reloadsForEver() bool { return d.committedAt.Sub(d.firstShownAt) > reloadTime }

// hasGrace reports whether the document still has time to move on.
func (n *navigation) hasGrace() bool {
	return !n.document.reloadsForEver() && isAhead(n.document.graceEnd())
}

// mayMoveOn reports whether a page within the scope is probably on its way elsewhere.
func (n *navigation) mayMoveOn() bool {
	d := &n.document
	if d.refreshesAfter != nil && !d.reloadsForEver() && isAhead(d.refreshEnd()) {
		return true
	}
	return slices.Contains(waitingStatuses, d.status) && n.hasGrace()
}

// isAhead counts a time that is not yet known as ahead.
func isAhead(at time.Time) bool { return at.IsZero() || time.Now().Before(at) }
