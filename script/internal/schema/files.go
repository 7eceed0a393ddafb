package schema

import (
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// FormatFile marks a string that stands for a file.
const FormatFile = "file"

// IsFile reports whether the schema says format "file", also as one of several alternatives.
func (s Shape) IsFile() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.written.GetString("format") == FormatFile })
}

// pathsOnLines reads a list of files, one a line, since JSON would need each backslash of a Windows path doubled.
func pathsOnLines(text string, maxDepth int) (*jsontree.Value, error) {
	var paths []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			paths = append(paths, string(plainjson.Quote(line)))
		}
	}
	return jsontree.Parse([]byte("["+strings.Join(paths, ",")+"]"), maxDepth)
}
