package script

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

const maxInputDepth = 64

// A Call is a script bound to one task's input, checked and ready to run.
type Call struct {
	Script *Script
	Tool   *Tool
	// Input and Variables are JSON objects, whose numbers keep every digit.
	Input, Variables json.RawMessage
	// URL is the page to open; "" in offscreen mode.
	URL string
	// Marked lists the paths given to [WithSecrets].
	Marked []string
	// Files lists the values of the input that stand for files.
	Files []FileValue

	// standingInput is Input before its relative dates were resolved, if it has any.
	standingInput json.RawMessage
}

// A BindOption changes how [Script.Bind] makes a [Call].
type BindOption func(*bindOptions)

type bindOptions struct {
	url    string
	marked []string
	today  time.Time
	// literal has the paths of the fields in which relative dates stay as they are.
	literal []string
}

// WithSecrets makes secrets of the values at these paths of the input and the variables, and of all
// below them. A path is names joined by dots, and has no part for an array's index: "users.pin".
func WithSecrets(paths ...string) BindOption {
	return func(o *bindOptions) { o.marked = append(o.marked, paths...) }
}

// WithURL opens url in place of the script's entry URL. The script must cover it.
func WithURL(url string) BindOption {
	return func(o *bindOptions) { o.url = url }
}

// Bind prepares a task. It fills the gaps in input from variables (a preset) and then from the
// schema's defaults, validates the outcome, and resolves the entry URL. The tool is chosen as by
// [Script.Tool]; input and variables may be empty.
//
// The error is an [*Error] with [CodeInvalidInput], with [CodeOutOfScope] if the script does not
// cover the entry URL, or else the one that [Parse] gave.
func (s *Script) Bind(tool string, input, variables json.RawMessage, options ...BindOption) (*Call, error) {
	var chosen bindOptions
	for _, option := range options {
		option(&chosen)
	}
	if err := s.refusal(); err != nil {
		return nil, err
	}
	t, err := s.Tool(tool)
	if err != nil {
		return nil, err
	}
	values, err := parseObject("the input", input)
	if err != nil {
		return nil, err
	}
	preset, err := parseObject("the preset (variables)", variables)
	if err != nil {
		return nil, err
	}

	shape, files := t.input.Root(), t.fileValues(values)
	shape.ApplyPreset(values, preset)
	var standingInput json.RawMessage
	if !chosen.today.IsZero() && relativeDate.Match(values.JSON()) {
		standing := values.Clone()
		shape.ApplyDefaults(standing)
		standingInput, values = standing.JSON(), values.Clone() // its members may be the preset's own
		chosen.resolveDates("", values, files)
	}
	shape.ApplyDefaults(values)
	call := &Call{Script: s, Tool: t, Input: values.JSON(), Variables: preset.JSON(), Marked: chosen.marked, Files: files, standingInput: standingInput}
	if len(call.Input) > MaxInputSize {
		return nil, errTooLarge("the input, with its preset and defaults,")
	}
	if violations := t.input.Validate(values.Any(), "the input"); len(violations) > 0 {
		return nil, invalidFields(violations...)
	}
	if err := checkFiles(files, t.fileValues(values)); err != nil {
		return nil, err
	}
	if call.URL, err = call.entryURL(values, chosen.url); err != nil {
		return nil, err
	}
	return call, nil
}

// parseObject reads input or variables, for which nothing and null both mean {}.
func parseObject(name string, text json.RawMessage) (*jsontree.Value, error) {
	if len(text) > MaxInputSize {
		return nil, errTooLarge(name)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return jsontree.NewObject(), nil
	}
	value, err := jsontree.Parse(text, maxInputDepth)
	switch {
	case err != nil:
		return nil, errorf(CodeInvalidInput, "%s %v", name, err)
	case value.Kind() == jsontree.Null:
		return jsontree.NewObject(), nil
	case value.Kind() != jsontree.Object:
		return nil, errorf(CodeInvalidInput, `%s must be a JSON object, such as {"field":"value"}`, name)
	default:
		return value, nil
	}
}

func errTooLarge(name string) error {
	return errorf(CodeInvalidInput, "%s is larger than the limit of %d MiB: split the work into several tasks", name, MaxInputSize>>20)
}
