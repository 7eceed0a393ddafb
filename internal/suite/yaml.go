package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

const (
	// maxExpanded bounds, in bytes, what aliases and ${NAME} make of a file.
	maxExpanded = 64 << 20
	maxDepth    = 100
)

// reader turns one file's YAML into values, and notes each mistake by its line.
type reader struct {
	file     string
	lookup   func(name string) string
	used     map[string]string
	mistakes Mistakes
	expanded int
	depth    int
}

func (r *reader) mistakef(line int, format string, args ...any) {
	message := redact.New(slices.Collect(maps.Values(r.used))...).Text(fmt.Sprintf(format, args...))
	if m := (Mistake{r.file, line, message}); r.expanded <= maxExpanded && len(r.mistakes) < 1000 && !slices.Contains(r.mistakes, m) {
		r.mistakes = append(r.mistakes, m)
	}
}

var syntaxError = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?(?s)(.*)`)

// document returns nil if the text is not one YAML document.
func (r *reader) document(text []byte) *yaml.Node {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			r.mistakef(0, "the file is empty: a suite has cases, and a script or a url")
			return nil
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			parts := syntaxError.FindStringSubmatch(err.Error())
			line, _ := strconv.Atoi(parts[1]) // zero if none is named
			r.mistakef(line, "not valid YAML: %s%s", parts[2], remedy(parts[2], text))
			return nil
		case document.Content[0].Tag == "!!null":
		case root != nil:
			r.mistakef(document.Line, "a second YAML document begins here: give each suite a file of its own")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

// lookalike finds a key that is followed by a no-break or full-width space, or by a full-width colon.
var lookalike = regexp.MustCompile(`(?m)^[ -]*(\w+)(?::[\x{A0}\x{3000}]|：)`)

func remedy(problem string, text []byte) string {
	switch key := lookalike.FindSubmatch(text); {
	case key != nil:
		return fmt.Sprintf("; type a plain colon and a plain space after %s", key[1])
	case strings.Contains(problem, "UTF-8"), strings.Contains(problem, "Unicode"), strings.Contains(problem, "control characters"):
		return "; save the file as UTF-8"
	case strings.Contains(problem, "cannot start any token"), strings.Contains(problem, "tab"):
		return "; indent with spaces, not tabs, and put quotes around a value that begins with a sign"
	default:
		return "; check the indentation, and put quotes around a value with ': ', a leading * or ${NAME}"
	}
}

// resolve follows an alias. Past the limit, everything reads as null.
func (r *reader) resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	const nodeSize = 64
	if size := r.expanded + nodeSize + len(n.Value); size > maxExpanded || r.depth > maxDepth {
		r.mistakef(n.Line, "the suite is nested more than %d deep, or its aliases make it larger than %d MiB", maxDepth, maxExpanded>>20)
		r.expanded = maxExpanded + 1
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: n.Line}
	}
	r.expanded += nodeSize + len(n.Value)
	return n
}

type member struct {
	key   string
	line  int
	value *yaml.Node
}

// members lists a mapping's own entries, and then those that << merges into it.
func (r *reader) members(n *yaml.Node, what string) []member {
	if n = r.resolve(n); n.Kind != yaml.MappingNode {
		r.mistakef(n.Line, "%s must be a mapping: KEY: VALUE, with a space after the colon", what)
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	var own, merged []member
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		switch key := r.resolve(pair[0]); {
		case key.Tag == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			for _, source := range pair[1].Content {
				merged = append(merged, r.members(source, "what << merges")...)
			}
		case key.Tag == "!!merge":
			merged = append(merged, r.members(pair[1], "what << merges")...)
		case key.Kind != yaml.ScalarNode:
			r.mistakef(key.Line, "a key must be text")
		case seen[key.Value]:
			r.mistakef(key.Line, "%q is given twice in %s", key.Value, what)
		default:
			own, seen[key.Value] = append(own, member{key.Value, key.Line, pair[1]}), true
		}
	}
	for _, m := range merged {
		if !seen[m.key] {
			own, seen[m.key] = append(own, m), true
		}
	}
	return own
}

// fields says how to read each key of a mapping.
type fields map[string]func(member)

// object reads a mapping, and returns the line of each key that it has.
func (r *reader) object(n *yaml.Node, what string, known fields, required ...string) map[string]int {
	lines := map[string]int{}
	members := r.members(n, what)
	for _, m := range members {
		if read := known[m.key]; read != nil {
			lines[m.key] = m.line
			read(m)
			continue
		}
		keys := slices.Sorted(maps.Keys(known))
		advice := "it takes " + strings.Join(keys, ", ")
		if i := slices.IndexFunc(keys, func(key string) bool { return isTypo(m.key, key) }); i >= 0 {
			advice = "did you mean " + keys[i] + "?"
		}
		r.mistakef(m.line, "unknown key %q in %s: %s", m.key, what, advice)
	}
	for _, key := range required {
		if lines[key] == 0 && r.resolve(n).Kind == yaml.MappingNode {
			r.mistakef(n.Line, "%s needs %s", what, key)
		}
	}
	return lines
}

func isTypo(written, key string) bool {
	return len(written) < 2*len(key) && levenshtein.Distance(strings.ToLower(written), strings.ToLower(key), nil) <= min(2, len(key)/2)
}

func (r *reader) list(m member) []*yaml.Node {
	n := r.resolve(m.value)
	if n.Kind != yaml.SequenceNode {
		r.mistakef(m.line, "%s must be a list: begin each entry with '- '", m.key)
		return nil
	}
	return n.Content
}

// literal reads any scalar as it is written.
func (r *reader) literal(m member) string {
	n := r.resolve(m.value)
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" || n.Value == "" {
		r.mistakef(m.line, "%s must be text, and not empty", m.key)
		return ""
	}
	return n.Value
}

func (r *reader) text(m member) string { return r.expand(r.literal(m), m.line) }

var reference = regexp.MustCompile(`\$\$\{|\$\{[A-Za-z_]\w*\}`)

// expand runs after parsing, so that a value can never be taken for YAML.
func (r *reader) expand(text string, line int) string {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		if found == "$${" {
			return "${"
		}
		name := found[2 : len(found)-1]
		value := r.lookup(name)
		if value == "" {
			r.mistakef(line, "the environment variable %s is not set, or is empty: set it, or write $%s for the text itself", name, found)
			return found
		}
		r.used[name] = value
		r.expanded += len(value)
		return value
	})
}

func (r *reader) integer(m member, least, most int) int {
	n := r.resolve(m.value)
	number, err := strconv.Atoi(n.Value)
	if err != nil || n.Tag != "!!int" || number < least || number > most {
		r.mistakef(m.line, "%s must be a whole number from %d to %d", m.key, least, most)
	}
	return number
}

func (r *reader) boolean(m member) bool {
	n := r.resolve(m.value)
	if n.Tag != "!!bool" {
		r.mistakef(m.line, "%s must be true or false", m.key)
	}
	return strings.EqualFold(n.Value, "true")
}

func (r *reader) duration(m member) time.Duration {
	d, err := time.ParseDuration(r.resolve(m.value).Value)
	if err != nil || d <= 0 {
		r.mistakef(m.line, "%s must be a length of time with its unit, such as 500ms, 30s or 2m", m.key)
	}
	return d
}

func (r *reader) jsonObject(m member) json.RawMessage {
	if r.resolve(m.value).Kind != yaml.MappingNode {
		r.members(m.value, m.key) // names the mistake
		return nil
	}
	return r.json(nil, m.value)
}

// json appends a value. Keys keep their order and numbers their digits. What only YAML takes for
// a number or a date, such as 007, +8613800000000 or 2026-01-31, stays the text that it looks like.
func (r *reader) json(out []byte, n *yaml.Node) []byte {
	switch n = r.resolve(n); {
	case n.Kind == yaml.MappingNode:
		out = append(out, '{')
		for _, m := range r.members(n, "a mapping") {
			r.depth++
			out = append(r.json(append(append(out, quote(m.key)...), ':'), m.value), ',')
			r.depth--
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case n.Kind == yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range n.Content {
			r.depth++
			out = append(r.json(out, item), ',')
			r.depth--
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case n.Tag == "!!null":
		return append(out, "null"...)
	case n.Tag == "!!bool":
		return strconv.AppendBool(out, strings.EqualFold(n.Value, "true"))
	case (n.Tag == "!!int" || n.Tag == "!!float") && json.Valid([]byte(n.Value)):
		return append(out, n.Value...)
	default:
		return append(out, quote(r.expand(n.Value, n.Line))...)
	}
}

// quote writes a decoded JSON value, with < and & as they are.
func quote(value any) string {
	encoded, _ := plainjson.Marshal(value) // what was decoded can be encoded
	return string(encoded)
}
