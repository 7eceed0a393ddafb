package redact

import (
	"testing"
	"unicode/utf8"
)

func TestCode(t *testing.T) {
	for code, want := range map[string]string{
		`const APP_SECRET = 'abcdef12'; send('abcdef12')`:        `const APP_SECRET = '***'; send('***')`,
		`{ pwd: "1", "密码": '2', name: 'Lamp', token: '' }`:       `{ pwd: "***", "密码": '***', name: 'Lamp', token: '' }`,
		"headers['X-Api-Key'] = `k1`; h.set('X-Token', 'k2')":    "headers['X-Api-Key'] = `***`; h.set('X-Token', '***')",
		`input.token || 'fallback'`:                              `input.token || '***'`,
		`send('Bearer 0123456789abcdef', 'eyJhbGciOiJ9.e30.c2')`: `send('Bearer ***', '***')`,
		`'https://me:pw@a.example/?page=2&access_token=t1'`:      `'https://me:***@a.example/?page=2&access_token=***'`,
		`'https://a.example/open-apis/bot/v2/hook/0123-4567'`:    `'https://a.example/open-apis/bot/v2/hook/***'`,
		"typeof token === 'string' && `?token=${token}`":         "typeof token === 'string' && `?token=${token}`",
		`{ Authorization: 'Bearer ' + token }`:                   `{ Authorization: 'Bearer ' + token }`,
	} {
		r := New()
		r.LearnCode(code)
		if got := r.Code(code); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzCode(f *testing.F) {
	f.Add(`const token = 'abc\'def'; fetch("https://a:b@c/?secret=1")`)
	f.Fuzz(func(t *testing.T, code string) {
		r := New()
		r.LearnCode(code)
		if masked := r.Code(code); utf8.ValidString(code) && !utf8.ValidString(masked) {
			t.Errorf("%q became %q", code, masked)
		}
	})
}
