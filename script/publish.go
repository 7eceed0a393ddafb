package script

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/feedwright/feedwright/script/internal/jsontree"
)

var publishableName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}$`)

// PublishProblems lists what to change before the tool can be published over MCP.
// A tool with such problems still runs locally.
func (t *Tool) PublishProblems() []string {
	var problems []string
	switch {
	case !publishableName.MatchString(t.Name):
		problems = append(problems, `give it a "name" of 1 to 128 ASCII letters, digits, _ and -`)
	case t.Name == "get_report":
		problems = append(problems, "rename it, since get_report is the system's own tool")
	case t.sharesName:
		problems = append(problems, fmt.Sprintf("rename it, since another of the script's tools is called %s, and only the first can be run", t.Name))
	}
	if strings.TrimSpace(t.Description) == "" {
		problems = append(problems, `give it a "description"`)
	}

	// MCP clients read the schema as it is written, so references are not followed.
	root, _ := jsontree.Parse(t.InputSchema, maxDeclarationDepth) // nil if there is none
	if root.GetString("type") != "object" {
		problems = append(problems, `give it an "inputSchema" whose "type" is "object"`)
	}
	properties := root.Get("properties")
	for name, property := range properties.Members() {
		if property.Get("type") == nil {
			problems = append(problems, fmt.Sprintf(`give the parameter %s a "type"`, name))
		}
		if strings.TrimSpace(property.GetString("description")) == "" {
			problems = append(problems, fmt.Sprintf(`give the parameter %s a "description"`, name))
		}
		if allowsArray(property.Get("type")) && property.Get("items").Get("type") == nil {
			problems = append(problems, fmt.Sprintf(`give the array %s "items" with a "type"`, name))
		}
	}
	for _, name := range root.Get("required").Items() {
		if properties.Get(name.Text()) == nil {
			problems = append(problems, fmt.Sprintf(`declare %s under "properties", or remove it from "required"`, name.Text()))
		}
	}
	return problems
}

func allowsArray(types *jsontree.Value) bool {
	for _, name := range types.Items() {
		if name.Text() == "array" {
			return true
		}
	}
	return types.Text() == "array"
}
