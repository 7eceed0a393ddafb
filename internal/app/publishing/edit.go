package publishing

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// editObject keeps the members in their order, but for those that edit makes "". Any other value stays as it is.
func editObject(object gjson.Result, edit func(key string, value gjson.Result) string) string {
	if !object.IsObject() {
		return object.Raw
	}
	var members []string
	for key, value := range object.ForEach {
		if edited := edit(key.Str, value); edited != "" {
			members = append(members, key.Raw+":"+edited)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// editArray is editObject for an array.
func editArray(array gjson.Result, edit func(gjson.Result) string) string {
	if !array.IsArray() {
		return array.Raw
	}
	var items []string
	for _, item := range array.Array() {
		if edited := edit(item); edited != "" {
			items = append(items, edited)
		}
	}
	return "[" + strings.Join(items, ",") + "]"
}

// withMember returns an object, which may be absent, with value as its last member.
func withMember(object gjson.Result, name, value string) string {
	var members []string
	for key, member := range object.ForEach {
		if key.Str != name {
			members = append(members, key.Raw+":"+member.Raw)
		}
	}
	return "{" + strings.Join(append(members, `"`+name+`":`+value), ",") + "}"
}

func withoutMembers(object gjson.Result, names ...string) string {
	return editObject(object, func(key string, value gjson.Result) string {
		if slices.Contains(names, key) {
			return ""
		}
		return value.Raw
	})
}

// editSchemas edits a schema and each one inside it, the innermost first. Data, such as a default, stays as it is.
func editSchemas(node gjson.Result, edit func(gjson.Result) string) string {
	inner := func(schema gjson.Result) string { return editSchemas(schema, edit) }
	if !node.IsObject() {
		return editArray(node, inner)
	}
	return edit(gjson.Parse(editObject(node, func(keyword string, value gjson.Result) string {
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			return editObject(value, func(_ string, schema gjson.Result) string { return inner(schema) })
		case "default", "examples", "const", "enum", "dependentRequired":
			return value.Raw
		default:
			return inner(value)
		}
	})))
}
