// Package redact keeps secrets out of logs, errors and reports.
package redact

import (
	"encoding/json"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "***"

// minSearchLength is the size, in bytes, below which a search would mostly hit innocent text.
const minSearchLength = 6

// A Redactor masks a fixed set of secrets. It is safe for concurrent use.
type Redactor struct {
	secrets   map[string]bool
	spellings *finder
	fields    []string
}

// New returns a Redactor for secrets.
func New(secrets ...string) *Redactor {
	r := &Redactor{secrets: map[string]bool{}, spellings: newFinder()}
	for _, secret := range secrets {
		if secret == "" || r.secrets[secret] {
			continue
		}
		r.secrets[secret] = true
		// A pasted token often has a stray space or line break, which scripts trim.
		if trimmed := strings.TrimSpace(secret); len(trimmed) >= minSearchLength {
			for _, spelling := range spellings(trimmed) {
				r.spellings.add(spelling)
			}
		}
	}
	return r
}

// WithFields returns a Redactor for which names are secret names too.
func (r *Redactor) WithFields(names ...string) *Redactor {
	return &Redactor{secrets: r.secrets, spellings: r.spellings, fields: slices.Concat(r.fields, names)}
}

// HasSecrets reports whether there is anything to mask.
func (r *Redactor) HasSecrets() bool { return len(r.secrets) > 0 }

// Text masks each secret that is long enough to search for, whether it is written as it is,
// in base64, or escaped for a URL, JSON or HTML.
func (r *Redactor) Text(text string) string {
	var out strings.Builder
	done := 0
	for start, end := range r.spellings.find(text) {
		if start >= done { // else it overlaps the last, and shares its mask
			out.WriteString(text[done:start])
			out.WriteString(Mask)
		}
		done = max(done, end)
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// JSON applies [Redactor.Text] to value's keys, strings and numbers, and masks a secret of any
// length that stands in a field with a secret name. The result is valid JSON.
func (r *Redactor) JSON(value json.RawMessage) json.RawMessage {
	if len(r.secrets) == 0 {
		return value
	}
	isSecret := func(name string) bool { return IsSecretName(name) || slices.Contains(r.fields, name) }
	return rewrite(value, isSecret, func(text string, secretField bool) string {
		if secretField && r.secrets[text] {
			return Mask
		}
		return r.Text(text)
	})
}
