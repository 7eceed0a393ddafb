package publishing

import (
	"fmt"
)

// ReasonKind is what keeps all of a script's tools off the list.
type ReasonKind int

// The kinds of [Reason].
const (
	MCPOff ReasonKind = iota + 1
	NotPublished
	ScriptDisabled
	ScriptRemoved
	ScriptUnreadable
	ProfileUnusable
	PresetUnusable
	NoTool
)

// Reason says why a script lists no tool. Each front end adds its own remedy, by the Kind.
type Reason struct {
	Kind ReasonKind
	// Detail is the name of the profile or preset, or why the script cannot be read.
	Detail string
}

// String describes the reason, and names no command.
func (r Reason) String() string {
	const unusable = "its %s %q has been removed, or the secret key cannot open it: publish it with another"
	switch r.Kind {
	case MCPOff:
		return "MCP is off"
	case NotPublished:
		return "the script is not published"
	case ScriptDisabled:
		return "the script is disabled"
	case ScriptRemoved:
		return "the script has been removed"
	case ProfileUnusable:
		return fmt.Sprintf(unusable, "profile", r.Detail)
	case PresetUnusable:
		return fmt.Sprintf(unusable, "preset", r.Detail)
	case NoTool:
		return "the script has no tool: add a @sellerfeeds-tool line"
	default:
		return "the script cannot be read: " + r.Detail
	}
}

// MarshalText makes a reason a string in JSON.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }
