package redact

import (
	"regexp"
	"slices"
	"strings"
)

const stringLiteral = `'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|` + "`[^`$\\n]*`"

// namedValues find a name and its value: NAME = 'VALUE' or NAME: 'VALUE', a call such as set('NAME', 'VALUE'), and a query's NAME=VALUE.
var namedValues = []*regexp.Regexp{
	regexp.MustCompile(`([\p{L}\w$-]+)['"\]]*\s*(?::|=|\|\|=?|\?\?=?)\s*(` + stringLiteral + `)`),
	regexp.MustCompile(`\(\s*['"]([\p{L}\w-]+)['"]\s*,\s*(` + stringLiteral + `)`),
	regexp.MustCompile(`[?&#]([\w-]+)=([\w.~%+/=-]+)`),
}

// credentials are secret by their form: an Authorization header's value, a JWT, an address's password, and a chat bot's address.
var credentials = regexp.MustCompile(`\b(?:Bearer|Basic) ([\w.~+/=-]{12,})|\b(eyJ[\w-]{8,}\.[\w-]+\.[\w-]+)|://[^\s/:@'"]+:([^\s/@'"$]+)@|` +
	`(?:/bot/v2/hook/|/webhook/send\?key=|hooks\.slack\.com/services/)([\w/-]{8,})`)

// editSecrets replaces each value in code that its name or its form shows to be a secret.
func (r *Redactor) editSecrets(code string, replace func(secret string) string) string {
	for _, pattern := range namedValues {
		code = pattern.ReplaceAllStringFunc(code, func(found string) string {
			parts := pattern.FindStringSubmatch(found)
			start, end := len(found)-len(parts[2]), len(found)
			if strings.ContainsAny(parts[2][:1], "'\"`") {
				start, end = start+1, end-1
			}
			// A scheme alone is only what comes before a secret.
			if start == end || slices.Contains([]string{"Bearer ", "Basic "}, found[start:end]) || !r.isSecretField(parts[1]) {
				return found
			}
			return found[:start] + replace(found[start:end]) + found[end:]
		})
	}
	return credentials.ReplaceAllStringFunc(code, func(found string) string {
		at := credentials.FindStringSubmatchIndex(found)
		for i := 2; i < len(at); i += 2 {
			if at[i] >= 0 {
				return found[:at[i]] + replace(found[at[i]:at[i+1]]) + found[at[i+1]:]
			}
		}
		return found
	})
}

// LearnCode learns the secrets that are written in JavaScript or in addresses, as far as their names or forms tell.
func (r *Redactor) LearnCode(code string) {
	r.editSecrets(code, func(secret string) string {
		if secret != Mask {
			r.learn(secret)
		}
		return secret
	})
}

// Code is [Redactor.Text] that also masks, whatever its length, each secret that [Redactor.LearnCode] would find.
func (r *Redactor) Code(code string) string {
	return r.editSecrets(r.Text(code), func(string) string { return Mask })
}
