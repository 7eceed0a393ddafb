package schema

import (
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A few references can make the validator try billions of paths. It may follow this many, and
// this many more for each part of the value. A count, unlike a clock, judges alike on every machine.
const (
	baseReferences    = 50_000
	referencesPerPart = 100
)

// A budget is how many more references may be followed. It serves one validation at a time.
type budget struct {
	sync.Mutex
	left int
}

// spend panics with its receiver, for validate to recover: the validator has no other way to stop.
func (b *budget) spend() {
	if b.left--; b.left < 0 {
		panic(b)
	}
}

// meter charges the schema's budget whenever the validator comes to compiled, which has a reference.
func (s *Schema) meter(compiled *jsonschema.Schema) {
	if s.budget == nil {
		s.budget = &budget{left: baseReferences}
	}
	// A format is the only hook that the validator calls before it follows a reference.
	format := jsonschema.Format{Validate: func(any) error { return nil }}
	if compiled.Format != nil {
		format = *compiled.Format
	}
	compiled.Format = &jsonschema.Format{Name: format.Name, Validate: func(value any) error {
		s.budget.spend()
		return format.Validate(value)
	}}
}

func countParts(value any) int {
	parts := 1
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			parts += countParts(member)
		}
	case *undecodedList:
		parts += value.parts()
	case []any:
		for _, item := range value {
			parts += countParts(item)
		}
	}
	return parts
}
