package inject

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// The inspector reads a page with the same code as a written script, so the two cannot disagree about a value.
var inspectorFiles = []string{
	"vendor/ivya.min", "agent/states",
	"collect/read", "collect/cards", "collect/table", "collect/total", "collect/login", "collect/fetch-page",
	"inspect/selectors", "inspect/fields", "inspect/tables", "inspect/pagers", "inspect/lists", "inspect/outline",
}

var inspector = sync.OnceValue(func() string {
	return "(globalThis.inspector ??= " + function("", "{ findLists, outline }", inspectorFiles...) + "())"
})

// Outline evaluates to the document by role and name. It may be a line longer than maxLength characters.
func Outline(maxLength int) string {
	return fmt.Sprintf("%s.outline(%d)%s", inspector(), maxLength, shimTrailer)
}

// Lists evaluates to the document's lists of records, with those of its frames of the same origin. In such a frame it finds none.
func Lists(most, patienceMs int) string {
	return fmt.Sprintf("window.frameElement ? [] : %s.findLists(%d, %d)%s", inspector(), most, patienceMs, shimTrailer)
}

// toolComment is a line for the linter or the type checker.
var toolComment = regexp.MustCompile(`(?m)^ */\*.*\*/\n`)

// CollectorParts joins files of the folder collect, for a script that people will read.
func CollectorParts(names ...string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strings.TrimSpace(toolComment.ReplaceAllString(read("collect/"+name), ""))
	}
	return strings.Join(parts, "\n\n")
}
