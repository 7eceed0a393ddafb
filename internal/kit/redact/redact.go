// Package redact keeps secrets out of logs, errors and reports.
package redact

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Mask stands where a secret was.
const Mask = "***"

// minSearchLength is the size, in bytes, below which a search would mostly hit innocent text.
const minSearchLength = 6

// maxLearnt bounds, in bytes, the secrets that a script can add by logging them.
const maxLearnt = 1 << 20

// A Redactor masks secrets. It is safe for concurrent use.
type Redactor struct {
	*known
	fields []string
}

type known struct {
	mu        sync.RWMutex
	secrets   map[string]bool
	spellings *finder
	learnt    int
}

// New returns a Redactor for secrets.
func New(secrets ...string) *Redactor {
	r := &Redactor{known: &known{secrets: map[string]bool{}, spellings: newFinder()}}
	for _, secret := range secrets {
		r.add(secret)
	}
	return r
}

func (k *known) add(secret string) {
	if secret == "" || k.secrets[secret] {
		return
	}
	k.secrets[secret] = true
	// A pasted token often has a stray space or line break, which scripts trim.
	trimmed := strings.TrimSpace(secret)
	if len(trimmed) < minSearchLength {
		return
	}
	for _, spelling := range spellings(trimmed) {
		k.spellings.add(spelling)
	}
	if scheme, credential, _ := strings.Cut(trimmed, " "); strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic") {
		k.add(credential)
	}
}

func (k *known) learn(secret string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.secrets[secret] && k.learnt+len(secret) <= maxLearnt {
		k.learnt += len(secret)
		k.add(secret)
	}
}

func (k *known) has(secret string) bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.secrets[secret]
}

// WithFields returns a Redactor for which names are secret names too.
func (r *Redactor) WithFields(names ...string) *Redactor {
	return &Redactor{known: r.known, fields: slices.Concat(r.fields, names)}
}

// HasSecrets reports whether there is anything to mask.
func (r *Redactor) HasSecrets() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return len(r.secrets) > 0
}

// Learn is [Redactor.JSON] for a value that may bring secrets of its own. Whatever stands under
// a secret name is masked there, and from now on wherever else it turns up.
func (r *Redactor) Learn(value json.RawMessage) json.RawMessage {
	return r.JSON(rewrite(value, IsSecretName, func(text string, secretField bool) string {
		if !secretField {
			r.LearnText(text)
			return text
		}
		if text == "" || text == Mask {
			return text
		}
		r.learn(text)
		return Mask
	}))
}

var stringMember = regexp.MustCompile(`"([^"\\]{1,100})":\s*("(?:[^"\\]|\\.)*")`)

// LearnText learns the secrets of JSON that stands in text, as in a message or in data that was cut short.
func (r *Redactor) LearnText(text string) {
	for _, member := range stringMember.FindAllStringSubmatch(text, -1) {
		if IsSecretName(member[1]) {
			r.learn(gjson.Parse(member[2]).Str)
		}
	}
}

// Text masks each secret that is long enough to search for, whether it is written as it is,
// in base64, or escaped for a URL, JSON or HTML.
func (r *Redactor) Text(text string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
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
	if !r.HasSecrets() {
		return value
	}
	return rewrite(value, r.isSecretField, func(text string, secretField bool) string {
		if secretField && r.has(text) {
			return Mask
		}
		return r.Text(text)
	})
}

func (r *Redactor) isSecretField(name string) bool {
	return IsSecretName(name) || slices.Contains(r.fields, name)
}
