package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// How much of a long list is reported.
const (
	maxViolations = 100
	maxListed     = 10
)

// A Violation is one way in which a value breaks a schema.
type Violation struct {
	Field   string // a dotted path; "" for the whole value
	Keyword string
	Message string // names the field, and never quotes its value
}

// Validate returns how value, which messages call name, breaks the schema.
func (s *Schema) Validate(value any, name string) []Violation {
	if s == nil {
		return nil
	}
	if s.budget != nil {
		s.budget.Lock()
		defer s.budget.Unlock()
		s.budget.left = baseReferences
	}
	return s.validate(s.root, value, name)
}

// Summary joins the first messages into a sentence.
func Summary(all []Violation) string {
	messages := make([]string, len(all))
	for i, v := range all {
		messages[i] = v.Message
	}
	return abridge(messages, "; ")
}

func (s *Schema) validate(schema *jsonschema.Schema, value any, name string) (found []Violation) {
	if s.budget != nil {
		s.budget.left += referencesPerPart * countParts(value)
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *pattern:
			found = []Violation{{Keyword: "pattern", Message: fmt.Sprintf(
				"%s takes too long to check against the pattern %s: shorten the value, or simplify the pattern", name, cause)}}
		case *budget:
			found = []Violation{{Keyword: "$ref", Message: fmt.Sprintf(
				"%s takes too long to check, since the schema's references branch again and again: simplify the schema", name)}}
		default:
			panic(cause)
		}
	}()
	if failure, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
		return violations(failure, name)
	}
	return nil
}

func violations(failure *jsonschema.ValidationError, name string) []Violation {
	found := collect(nil, failure)
	for i, v := range found {
		found[i].Message = cmp.Or(v.Field, name) + " " + v.Message
	}
	// The validator walks maps, in no fixed order.
	slices.SortFunc(found, func(a, b Violation) int { return strings.Compare(a.Message, b.Message) })
	found = slices.Compact(found)
	return found[:min(len(found), maxViolations)]
}

// collect appends failure's causes, with messages that do not yet name their fields.
func collect(found []Violation, failure *jsonschema.ValidationError) []Violation {
	path := failure.InstanceLocation
	each := func(names []string, keyword, message string) []Violation {
		for _, name := range names {
			found = append(found, Violation{strings.Join(append(slices.Clip(path), name), "."), keyword, message})
		}
		return found
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			found = collect(found, cause)
		}
		return found
	case *kind.Required:
		return each(k.Missing, "required", "is required")
	case *kind.DependentRequired:
		return each(k.Missing, "dependentRequired", "is required when "+k.Prop+" is given")
	case *kind.Dependency:
		return each(k.Missing, "dependencies", "is required when "+k.Prop+" is given")
	case *kind.AdditionalProperties:
		return each(k.Properties, "additionalProperties", "is not a known field: check its spelling, or leave it out")
	}
	keyword := "not" // the validator names no keyword for "not" and the schema false
	if keywords := failure.ErrorKind.KeywordPath(); len(keywords) > 0 {
		keyword = keywords[0]
	}
	return append(found, Violation{strings.Join(path, "."), keyword, demand(failure, keyword)})
}

// demand says what the schema wants. The validator's own messages quote the value.
func demand(failure *jsonschema.ValidationError, keyword string) string {
	switch k := failure.ErrorKind.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be %s, not %s", nouns(k.Want), nouns([]string{k.Got}))
	case *kind.Enum:
		return "must be one of " + literals(k.Want...)
	case *kind.Const:
		return "must be " + literals(k.Want)
	case *kind.Minimum:
		return "must be at least " + decimal(k.Want)
	case *kind.Maximum:
		return "must be at most " + decimal(k.Want)
	case *kind.ExclusiveMinimum:
		return "must be more than " + decimal(k.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(k.Want)
	case *kind.MultipleOf:
		return "must be a multiple of " + decimal(k.Want)
	case *kind.MinLength:
		return "must have at least " + count(k.Want, "character")
	case *kind.MaxLength:
		return "must have at most " + count(k.Want, "character")
	case *kind.MinItems:
		return "must have at least " + count(k.Want, "item")
	case *kind.MaxItems:
		return "must have at most " + count(k.Want, "item")
	case *kind.MinProperties:
		return "must have at least " + count(k.Want, "field")
	case *kind.MaxProperties:
		return "must have at most " + count(k.Want, "field")
	case *kind.UniqueItems:
		return "must not repeat an item"
	case *kind.Pattern:
		return "must match the pattern " + k.Want
	case *kind.Format:
		return formatDemand(k.Want)
	case *kind.FalseSchema:
		return "is not allowed: leave it out"
	case *kind.RefCycle:
		return `cannot be checked: remove the "$ref" that leads back to itself`
	case *kind.AnyOf, *kind.OneOf:
		return alternatives(failure)
	default:
		return fmt.Sprintf("must satisfy the schema's %q rule", keyword)
	}
}

func alternatives(failure *jsonschema.ValidationError) string {
	if len(failure.Causes) == 0 {
		return "must fit only one of the schema's alternatives"
	}
	here := strings.Join(failure.InstanceLocation, ".")
	var demands []string
	for _, cause := range failure.Causes {
		for _, v := range collect(nil, cause) {
			if v.Field != here {
				v.Message = v.Field + " " + v.Message
			}
			demands = append(demands, v.Message)
		}
	}
	slices.Sort(demands)
	return "fits none of the schema's alternatives (" + abridge(slices.Compact(demands), "; or ") + ")"
}

func nouns(types []string) string {
	words := make([]string, len(types))
	for i, name := range types {
		switch name {
		case "null":
			words[i] = name
		case "boolean":
			words[i] = "true or false"
		case "array", "integer", "object":
			words[i] = "an " + name
		default:
			words[i] = "a " + name
		}
	}
	return strings.Join(words, " or ")
}

func literals(values ...any) string {
	texts := make([]string, len(values))
	for i, value := range values {
		text, _ := json.Marshal(value) // it was read from JSON
		texts[i] = string(text)
	}
	return abridge(texts, ", ")
}

func abridge(texts []string, separator string) string {
	if len(texts) > maxListed {
		texts = append(texts[:maxListed:maxListed], "and more")
	}
	return strings.Join(texts, separator)
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
