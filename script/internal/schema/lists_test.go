package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/script/internal/jsontree"
)

// An input's schema leaves all rules to the validator, and so gives the verdicts to compare with.
func TestListsAreJudgedAsTheValidatorWould(t *testing.T) {
	for _, rules := range []string{
		`{"items":{"type":"object","required":["id"]}}`, `{"minItems":2,"maxItems":2}`, `{"uniqueItems":true}`,
		`{"prefixItems":[{"type":"number"}],"items":false}`, `{"items":{"$ref":"#/properties/list"},"type":["array","number"]}`,
		`{"anyOf":[{"type":"null"},{"items":{"type":"string"}}]}`, `{"not":{"minItems":1}}`, `{"contains":{"type":"string"}}`,
		`{"const":[]}`, `{"enum":[[1,1]]}`, `{"prefixItems":[true],"unevaluatedItems":false}`,
		`{"$id":"old","$schema":"http://json-schema.org/draft-07/schema#","items":[{"type":"string"}],"additionalItems":false}`,
	} {
		written, err := jsontree.Parse([]byte(`{"properties":{"list":`+rules+`}}`), 64)
		if err != nil {
			t.Fatal(err)
		}
		output, outputErr := Compile(written)
		plain, plainErr := CompileInput(written)
		if outputErr != nil || plainErr != nil {
			t.Fatal(rules, outputErr, plainErr)
		}
		for _, list := range []string{`[]`, `[1]`, `[1,1]`, `["a",{"id":1},{}]`, `[[1,["a"]]]`, `null`} {
			for _, padding := range []int{0, plainjson.PieceSize} {
				value := []byte(`{"list":` + list + `,"padding":"` + strings.Repeat("x", padding) + `"}`)
				var decoded any
				if err := json.Unmarshal(value, &decoded); err != nil {
					t.Fatal(err)
				}
				got, err := output.ValidateJSON(value, "data")
				if want := plain.Validate(decoded, "data"); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s, %s, padded by %d: got %v, %v; want %v", rules, list, padding, got, err, want)
				}
			}
		}
	}
}
