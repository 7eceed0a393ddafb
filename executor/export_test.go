package executor

import "time"

// ShortenLimits must be called before any task runs.
func ShortenLimits(pages int, grace, leftovers time.Duration) {
	maxPages, graceTime, leftoverTime = pages, grace, leftovers
}

// WaitingTabs returns the ids of the tabs that are parked, and that of the spare once it has been made.
func (e *Executor) WaitingTabs() (parked []string, spare string) {
	e.supervisor.mu.Lock()
	b := e.supervisor.current.browser
	e.supervisor.mu.Unlock()
	b.mu.Lock()
	for _, t := range b.parked {
		parked = append(parked, string(t.id))
	}
	s := b.spare
	b.mu.Unlock()
	if s == nil {
		return parked, ""
	}
	<-s.made
	return parked, string(s.tab)
}
