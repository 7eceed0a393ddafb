package presets

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// checkValues holds a preset to the rules that a task will, by binding it to a script that takes anything.
// It returns compact JSON with every digit kept.
func checkValues(values json.RawMessage) (json.RawMessage, error) {
	call, err := (&script.Script{Mode: script.ModeOffscreen}).Bind("", nil, values)
	if err != nil {
		return nil, err
	}
	return call.Variables, nil
}

func keysOf(object json.RawMessage) (keys []string) {
	gjson.ParseBytes(object).ForEach(func(key, _ gjson.Result) bool {
		keys = append(keys, key.Str)
		return true
	})
	return keys
}

// ValueAt returns the value at a dotted path, or nil.
func ValueAt(values json.RawMessage, path string) json.RawMessage {
	if query, found := locate(values, path); found {
		return json.RawMessage(gjson.GetBytes(values, query).Raw)
	}
	return nil
}

func assignUntyped(values json.RawMessage, path, text string) (json.RawMessage, error) {
	query, found := locate(values, path)
	old, typed := gjson.GetBytes(values, query), gjson.Parse(text)
	switch {
	case !found:
		return new(script.Template).Assign(values, path, text)
	case gjson.Valid(text) && (old.IsBool() && typed.IsBool() || old.Type == gjson.Number && typed.Type == gjson.Number):
		return sjson.SetRawBytes(values, query, []byte(text))
	case !utf8.ValidString(text):
		return nil, refusal.Errorf("%s is not UTF-8 text: give it in that encoding", path)
	default:
		return sjson.SetBytes(values, query, text)
	}
}

func unsetValue(values json.RawMessage, path string) (json.RawMessage, error) {
	query, found := locate(values, path)
	if !found {
		return nil, refusal.Settingf("unset", "the preset has no key %q to unset", path)
	}
	return sjson.DeleteBytes(values, query)
}

// locate turns a dotted path, whose keys may have dots of their own, into a gjson query.
func locate(values json.RawMessage, path string) (query string, found bool) {
	for object := gjson.ParseBytes(values); object.IsObject() && path != ""; {
		if object.Get(gjson.Escape(path)).Exists() {
			return query + gjson.Escape(path), true
		}
		var key string
		key, path, _ = strings.Cut(path, ".")
		object, query = object.Get(gjson.Escape(key)), query+gjson.Escape(key)+"."
	}
	return "", false
}
