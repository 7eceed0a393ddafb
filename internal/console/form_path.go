package console

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// step leads to an object's member or a list's item. A path is no text here, since a script may give a field any name.
type step struct {
	name   string
	index  int
	inList bool
}

func (s step) String() string {
	if s.inList {
		return strconv.Itoa(s.index)
	}
	return s.name
}

func (s step) matches(key gjson.Result) bool {
	if s.inList {
		return key.Type == gjson.Number && int(key.Num) == s.index
	}
	return key.Type == gjson.String && key.Str == s.name
}

func (s step) of(container gjson.Result) gjson.Result {
	for key, value := range container.ForEach {
		if s.matches(key) {
			return value
		}
	}
	return gjson.Result{}
}

// put returns container with value at path, and all else as it was written.
// The value "" removes what is there, and then any member around it that is left an empty object.
func put(container string, path []step, value string) string {
	if len(path) == 0 {
		return value
	}
	at, parsed := path[0], gjson.Parse(container)
	inner := put(at.of(parsed).Raw, path[1:], value)
	if value == "" && inner == "{}" && !at.inList {
		inner = ""
	}
	var parts []string
	keep := func(key, value string) {
		if value != "" && at.inList {
			parts = append(parts, value)
		} else if value != "" {
			parts = append(parts, key+":"+value)
		}
	}
	for key, old := range parsed.ForEach {
		if at.matches(key) {
			old.Raw, inner = inner, ""
		}
		keep(key.Raw, old.Raw)
	}
	keep(string(plainjson.Quote(at.name)), inner)
	if at.inList {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}
