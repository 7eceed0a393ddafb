package console

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script"
)

// maxInferred is the most values of one object that get controls without a schema. The rest are edited as JSON.
const maxInferred = 200

// presetFields gives a preset, which has no schema, a field for each declared name and for each other value.
// No field has a default, since nothing would apply it later.
func presetFields(declared []script.Field, values json.RawMessage) []script.Field {
	object := gjson.ParseBytes(values)
	fields := slices.DeleteFunc(slices.Clone(declared), func(f script.Field) bool { return f.HasFiles() && len(f.Fields) == 0 }) // a preset holds no file
	for key, value := range object.ForEach {
		isIt := func(f script.Field) bool { return f.Name == key.Str }
		if !object.IsObject() || len(fields) >= len(declared)+maxInferred || slices.ContainsFunc(fields, isIt) {
			continue
		}
		fields = append(fields, inferField(key.Str, value))
	}
	members := object.Map()
	for i, f := range fields {
		fields[i].Default, fields[i].Fields = nil, presetFields(f.Fields, json.RawMessage(members[f.Name].Raw))
	}
	return fields
}

func inferField(name string, value gjson.Result) script.Field {
	f := script.Field{Name: name, Secret: redact.IsSecretName(name)}
	switch {
	case value.IsBool():
		f.Type = "boolean"
	case value.Type == gjson.Number:
		f.Type = "number"
	case value.IsArray():
		f.Type, f.Item = "array", &script.Field{Type: "string"}
	}
	return f
}

// defaultsOf is where a new preset starts.
func defaultsOf(fields []script.Field) json.RawMessage {
	object := "{}"
	for _, f := range fields {
		value := f.Default
		if value == nil {
			value = defaultsOf(f.Fields)
		}
		if string(value) != "{}" {
			object = put(object, []step{{name: f.Name}}, string(value))
		}
	}
	return json.RawMessage(object)
}
