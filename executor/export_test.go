package executor

// SetMaxPages must be called before any task runs.
func SetMaxPages(pages int) { maxPages = pages }
