package console

import (
	"strings"

	"github.com/feedwright/feedwright/internal/app"
)

// usesWarning names what will stop working when a preset or a profile is removed. It follows the question.
func (l *language) usesWarning(uses []app.Use) string {
	var names []string
	for _, use := range uses {
		switch use.Kind {
		case "schedule":
			names = append(names, l.t("the schedule %q", use.Name))
		case "batch":
			names = append(names, l.t("the batch %q", use.Name))
		default:
			names = append(names, l.t("the MCP tools of %q", use.Name))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "\n" + l.t("These use it, and cannot run without it: %s.", strings.Join(names, l.t(", ")))
}
