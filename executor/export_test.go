package executor

import "time"

// ShortenLimits must be called before any task runs.
func ShortenLimits(pages int, grace, leftovers time.Duration) {
	maxPages, graceTime, leftoverTime = pages, grace, leftovers
}
