package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestIsSecretName(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "token apiKey base_token APIKey API_KEY x-auth-user Cookie password2 飞书token appSecretID apikey APIKEY accesstoken Authorization pwd userPwd passWord cookies 密码 邮箱授权码 smtp_pass session_id apiKeys",
		false: "keyword author monkey tokenizer KEYWORD tableId keywords authority secretary passRate bypass max_tokens 关键词 作者",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := IsSecretName(name); got != want {
				t.Errorf("IsSecretName(%q) = %t", name, got)
			}
		}
	}
}

func TestTextMasksEverySpelling(t *testing.T) {
	r := New(`p@ss "w/<密>&'`)
	for _, spelling := range []string{
		`p@ss "w/<密>&'`,
		`p%40ss%20%22w%2F%3C%E5%AF%86%3E%26'`,
		`p%40ss+%22w%2F%3C%E5%AF%86%3E%26%27`,
		`p%40ss%20%22w%2f%3c%e5%af%86%3e%26%27`,
		`p@ss \"w/<密>&'`,
		`p@ss "w/&lt;密&gt;&amp;'`,
		`p@ss &#34;w/&lt;密&gt;&amp;&#39;`,
	} {
		if got := r.Text("a " + spelling + " z"); got != "a *** z" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}

func TestText(t *testing.T) {
	r := New("abcdefgh", "efghijkl", "42", "", " padded-token\n")
	for text, want := range map[string]string{
		"<abcdefghijkl>":       "<***>",
		"abcdefgh, abcdefgh":   "***, ***",
		"page 42":              "page 42",
		"Bearer padded-token.": "Bearer ***.",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	r := New("long-secret", "42", "20260101").WithFields("pin")
	for value, want := range map[string]string{
		`{"key":"42","pin":42,"page":42}`:          `{"key":"***","pin":"***","page":42}`,
		`{"auth": {"pins": [42, ""], "on": true}}`: `{"auth": {"pins": ["***", ""], "on": true}}`,
		`{"sortKey":"price"}`:                      `{"sortKey":"price"}`,
		`{"long-secret":["a long-secret!"]}`:       `{"***":["a ***!"]}`,
		`[20260101, "\u006cong-secret"]`:           `["***", "***"]`,
		`{"cut":"long-sec`:                         `"***"`,
		``:                                         ``,
	} {
		if got := r.JSON([]byte(value)); string(got) != want {
			t.Errorf("JSON(%s) = %s, want %s", value, got, want)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"token":"abcdef","n":[1,{"a":"xabcdefx"}]}`, "abcdef")
	f.Fuzz(func(t *testing.T, value, secret string) {
		if !json.Valid([]byte(value)) {
			return
		}
		if masked := New(secret).JSON([]byte(value)); !json.Valid(masked) {
			t.Errorf("%s became %s", value, masked)
		}
	})
}

func TestManySecretsThatBeginAlike(t *testing.T) {
	var secrets []string
	for i := range 300 {
		secrets = append(secrets, fmt.Sprintf("%s%d!", strings.Repeat("k", minSearchLength+i%40), i))
	}
	r := New(secrets...)
	for _, secret := range secrets {
		if got := r.Text("<" + secret + ">"); got != "<***>" {
			t.Errorf("%s became %s", secret, got)
		}
		if almost := strings.TrimSuffix(secret, "!"); r.Text(almost) != almost {
			t.Errorf("%s became %s", almost, r.Text(almost))
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("<abcdefghijkl> aaaaaaaaa", "abcdefgh", "aaaaaa")
	f.Fuzz(func(t *testing.T, text, first, second string) {
		masked := New(first, second).Text(text)
		for _, secret := range []string{first, second} {
			if len(strings.TrimSpace(secret)) >= minSearchLength && !strings.Contains(secret, "*") && strings.Contains(masked, secret) {
				t.Errorf("%q is left in %q", secret, masked)
			}
		}
	})
}

func TestASecretIsMaskedInsideBase64(t *testing.T) {
	const secret = "p???>>>~~~word"
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for _, user := range []string{"a:", "ab:", "abc:"} {
			masked := New(secret).Text(encoding.EncodeToString([]byte(user + secret)))
			if before, after, found := strings.Cut(masked, Mask); !found || len(before) > 6 || len(after) > 3 {
				t.Errorf("%s%s became %s", user, secret, masked)
			}
		}
	}
}

func TestALoggedSecretIsKnownFromThenOn(t *testing.T) {
	r := New()
	got := r.Learn([]byte(`{"url":"/?t=first-token","reply":{"tenant_access_token":"first-token","pwd":12},"Authorization":"Bearer second-token","author":"Lu Xun"}`))
	if want := `{"url":"/?t=***","reply":{"tenant_access_token":"***","pwd":"***"},"Authorization":"***","author":"Lu Xun"}`; string(got) != want {
		t.Errorf("got %s", got)
	}
	r.LearnText(`reply {"token": "third-token", "rest":"was cu`)
	if got := r.Text("first-token second-token third-token 12"); got != "*** *** *** 12" {
		t.Errorf("got %s", got)
	}
}
