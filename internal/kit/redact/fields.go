package redact

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// rewrite passes each key, string and number through edit, and keeps every other byte as it is.
// What is not JSON cannot be searched, so it is masked whole.
func rewrite(value json.RawMessage, isSecret func(name string) bool, edit func(text string, secretField bool) string) json.RawMessage {
	if len(value) == 0 {
		return value
	}
	if !json.Valid(value) {
		return plainjson.Quote(Mask)
	}
	r := rewriter{source: value, isSecret: isSecret, edit: edit}
	r.value(gjson.ParseBytes(value), false)
	return append(r.out, value[r.copied:]...)
}

type rewriter struct {
	source   []byte
	isSecret func(name string) bool
	edit     func(text string, secretField bool) string
	out      []byte
	copied   int // how much of source is accounted for in out
}

func (r *rewriter) value(value gjson.Result, secretField bool) {
	switch value.Type {
	case gjson.JSON:
		for key, part := range value.ForEach {
			if key.Type == gjson.String {
				r.scalar(key, key.Str, false)
			}
			r.value(part, secretField || r.isSecret(key.Str))
		}
	case gjson.String:
		r.scalar(value, value.Str, secretField)
	case gjson.Number:
		r.scalar(value, value.Raw, secretField)
	default:
	}
}

func (r *rewriter) scalar(value gjson.Result, text string, secretField bool) {
	if edited := r.edit(text, secretField); edited != text {
		r.out = append(append(r.out, r.source[r.copied:value.Index]...), plainjson.Quote(edited)...)
		r.copied = value.Index + len(value.Raw)
	}
}
