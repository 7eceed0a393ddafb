package inject

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
)

var pointer = sync.OnceValue(func() string {
	names := slices.Concat(inspectorFiles, []string{"collect/values", "inspect/marks", "inspect/labels", "inspect/pointing"})
	return "(globalThis.answerPointing ??= " + function("", "answerPointing", names...) + "())"
})

// Pointing evaluates to the answer to a question about a place in the page: see inspect/pointing.js.
// Unless withCode is set, it is short, and evaluates to null in a document that has not been asked before.
func Pointing(question json.RawMessage, x, y float64, withCode bool) string {
	arguments, _ := json.Marshal([]any{question, x, y}) // what is no JSON leaves a syntax error
	if withCode {
		return fmt.Sprintf("%s(...%s)%s", pointer(), arguments, shimTrailer)
	}
	return fmt.Sprintf("typeof answerPointing === 'function' ? answerPointing(...%s) : null", arguments)
}
