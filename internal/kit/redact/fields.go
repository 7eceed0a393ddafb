package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

var secretWords = []string{"token", "secret", "password", "key", "cookie", "auth"}

// IsSecretName reports whether name has the whole word token, secret, password, key, cookie or
// auth: apiKey and base_token do, keyword and author do not.
func IsSecretName(name string) bool {
	letters := []rune(name)
	start := 0
	for i := 0; i <= len(letters); i++ {
		separator := i == len(letters) || !unicode.IsUpper(letters[i]) && !unicode.IsLower(letters[i])
		if !separator && !startsWord(letters, i) {
			continue
		}
		if slices.Contains(secretWords, strings.ToLower(string(letters[start:i]))) {
			return true
		}
		start = i
		if separator {
			start++
		}
	}
	return false
}

// startsWord finds the K of both apiKey and APIKey.
func startsWord(letters []rune, i int) bool {
	return i > 0 && unicode.IsUpper(letters[i]) &&
		(unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
}

// rewrite passes each key, string and number through edit, and keeps every other byte as it is.
// What is not JSON cannot be searched, so it is masked whole.
func rewrite(value json.RawMessage, isSecret func(name string) bool, edit func(text string, secretField bool) string) json.RawMessage {
	if len(value) == 0 {
		return value
	}
	if !json.Valid(value) {
		return plainjson.Quote(Mask)
	}
	r := rewriter{source: value, decoder: json.NewDecoder(bytes.NewReader(value)), isSecret: isSecret, edit: edit}
	r.decoder.UseNumber()
	r.value(false)
	return append(r.out, value[r.copied:]...)
}

type rewriter struct {
	source   []byte
	decoder  *json.Decoder
	isSecret func(name string) bool
	edit     func(text string, secretField bool) string
	out      []byte
	copied   int // how much of source is accounted for in out
}

// value rewrites the next value and returns its text, if it is a string or a number.
func (r *rewriter) value(secretField bool) (text string) {
	from := int(r.decoder.InputOffset())
	token, _ := r.decoder.Token() // the source is valid
	switch token := token.(type) {
	case json.Delim:
		for r.decoder.More() {
			secretKey := token == '{' && r.isSecret(r.value(false))
			r.value(secretField || secretKey)
		}
		_, _ = r.decoder.Token()
		return ""
	case string:
		text = token
	case json.Number:
		text = token.String()
	default:
		return ""
	}
	if edited := r.edit(text, secretField); edited != text {
		end := int(r.decoder.InputOffset())
		start := end - len(bytes.TrimLeft(r.source[from:end], ",: \t\r\n"))
		r.out = append(append(r.out, r.source[r.copied:start]...), plainjson.Quote(edited)...)
		r.copied = end
	}
	return text
}
