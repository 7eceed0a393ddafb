package store

import (
	"cmp"
	"database/sql"
	"regexp"
)

// StopCause says why a batch stopped, for programs. The values are stored, so they never change.
type StopCause string

// The causes of a stop.
const (
	StopByHand        StopCause = "by_hand"
	StopInterrupted   StopCause = "interrupted"
	StopRowsNotStored StopCause = "rows_not_stored"
	StopTakenOver     StopCause = "taken_over"
	StopAbandoned     StopCause = "abandoned"
	StopFailures      StopCause = "failures"
	StopRateLimited   StopCause = "rate_limited"
	StopNoBrowser     StopCause = "no_browser"
	StopError         StopCause = "error"
)

// Stop is why a batch stopped. It is zero for a batch that has not.
type Stop struct {
	Cause StopCause
	// Reason is for people.
	Reason string
}

const rowsNotStoredReason = "it was interrupted before its rows were stored: start it again from its file"

// untaggedCauses are the texts by which the first release knew a cause. They are part of the stored format.
var untaggedCauses = map[string]StopCause{
	"it was stopped by hand": StopByHand,
	"it was interrupted":     StopInterrupted,
	"a command took it over": StopTakenOver,
	rowsNotStoredReason:      StopRowsNotStored,
}

var taggedStop = regexp.MustCompile(`(?s)^\[stop:(\w+)\] (.*)`)

// column puts the cause as a tag before the reason, unless the reason alone already stands for it.
func (s Stop) column() string {
	if untaggedCauses[s.Reason] == s.Cause {
		return s.Reason
	}
	return "[stop:" + string(s.Cause) + "] " + s.Reason
}

func asStop(into *Stop) sql.Scanner {
	return scanner(func(column any) error {
		text, _ := column.(string)
		if parts := taggedStop.FindStringSubmatch(text); parts != nil {
			*into = Stop{StopCause(parts[1]), parts[2]}
		} else if text != "" {
			*into = Stop{cmp.Or(untaggedCauses[text], StopError), text}
		}
		return nil
	})
}
