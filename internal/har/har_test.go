package har

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/feedwright/feedwright/executor"
)

func get(url string) executor.Request {
	return executor.Request{Method: http.MethodGet, URL: "https://a.example" + url}
}

func post(url, kind, body string) executor.Request {
	return executor.Request{Method: http.MethodPost, URL: "https://a.example" + url, Header: http.Header{"Content-Type": {kind}}, Body: []byte(body)}
}

func (r *Recorder) add(request executor.Request, body string, header http.Header) {
	r.Sent(request)
	r.Answered(request, &executor.Response{Status: http.StatusOK, Header: header, Body: []byte(body)}, "")
}

// saved takes a recording through its file.
func saved(t *testing.T, r *Recorder, secrets Secrets) *Log {
	t.Helper()
	log, _ := r.Log(secrets)
	read, err := Parse(log.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func wantBody(t *testing.T, p *Player, request executor.Request, want string) {
	t.Helper()
	if got, err := p.Answer(t.Context(), request); err != nil || string(got.Body) != want {
		t.Errorf("%s: got %+v, %v; want %q", request.URL, got, err, want)
	}
}

func wantMissing(t *testing.T, p *Player, request executor.Request) {
	t.Helper()
	if got, err := p.Answer(t.Context(), request); !errors.Is(err, ErrNotRecorded) {
		t.Errorf("%s: got %+v, %v; want it to be missing", request.URL, got, err)
	}
}

func TestCredentialsAreMaskedAndStillMatch(t *testing.T) {
	const form, multipart = "application/x-www-form-urlencoded", "multipart/form-data; boundary="
	upload := func(boundary, password string) executor.Request {
		return post("/upload", multipart+boundary, "--"+boundary+"\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n"+password+"\r\n--"+boundary+"--")
	}
	var r Recorder
	r.add(get("/?sort_key=created_at"), "created_at zh-CN c00kie-value", http.Header{"Set-Cookie": {"sid=c00kie-value; Path=/", "lang=zh-CN"}})
	r.add(post("/login", form, "user=me&password=p%26w"), `{"access_token":"t0ken-from-site","n":5}`, nil)
	r.add(executor.Request{Method: http.MethodGet, URL: "https://a.example/u/t0ken-from-site", Header: http.Header{"Authorization": {"Bearer b3arer-value"}}}, "b3arer-value", nil)
	r.add(get("/q?x=from%2Fenv%2F1"), "hello from/env/1", nil)
	r.add(upload("one", "p&w"), "\xff\xfe kn0wn-secret", nil)
	log := saved(t, &r, Secrets{Values: []string{"p&w", "kn0wn-secret"}, Named: map[string]string{"USER": "from/env/1"}})
	for _, secret := range []string{"c00kie", "p%26w", "p&w", "t0ken", "b3arer", "from/env", "from%2Fenv"} {
		if strings.Contains(string(log.Bytes()), secret) {
			t.Errorf("the recording has %q:\n%s", secret, log.Bytes())
		}
	}

	p := NewPlayer(log, Secrets{Values: []string{"other"}, Named: map[string]string{"USER": "someone-else"}})
	wantBody(t, p, get("/?sort_key=created_at"), "created_at zh-CN ***")
	wantMissing(t, p, post("/login", form, "user=you&password=other"))
	wantBody(t, p, post("/login", form, "user=me&password=other"), `{"access_token":"***","n":5}`)
	wantBody(t, p, get("/u/%2A%2A%2A"), "***")
	wantMissing(t, p, get("/u/a/b"))
	wantBody(t, p, get("/q?x=someone-else"), "hello someone-else")
	wantBody(t, p, upload("two", "other"), "\xff\xfe ***")
}

func TestRepeatsPlayInOrder(t *testing.T) {
	var r Recorder
	r.add(get("/poll"), "waiting", nil)
	r.add(get("/poll"), "done", nil)
	r.add(post("/order", "text/plain", "1"), "placed", nil)
	r.Sent(get("/slow"))
	r.Sent(get("/down"))
	r.Answered(get("/down"), nil, "ConnectionRefused")

	p := NewPlayer(saved(t, &r, Secrets{}), Secrets{})
	for _, want := range []string{"waiting", "done", "done"} {
		wantBody(t, p, get("/poll"), want)
	}
	wantBody(t, p, post("/order", "text/plain", "1"), "placed")
	wantMissing(t, p, post("/order", "text/plain", "1"))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Answer(ended, get("/slow")); !errors.Is(err, context.Canceled) {
		t.Errorf("a request that was never answered gave %v", err)
	}
	if _, err := p.Answer(ended, get("/down")); err == nil || err.Error() != "ConnectionRefused" {
		t.Errorf("a request that failed gave %v", err)
	}
}

func TestABodyThatDoesNotFitIsNotReplayedEmpty(t *testing.T) {
	var r Recorder
	r.add(get("/big"), strings.Repeat("x", maxBodies+1), nil)
	wantMissing(t, NewPlayer(saved(t, &r, Secrets{}), Secrets{}), get("/big"))
}

func FuzzParse(f *testing.F) {
	var r Recorder
	r.add(post("/?token=abcd1234", "application/json", `{"a":1}`), "\xff", nil)
	log, _ := r.Log(Secrets{})
	f.Add(log.Bytes())
	f.Fuzz(func(t *testing.T, text []byte) {
		log, err := Parse(text)
		if err != nil {
			return
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if got, err := NewPlayer(log, Secrets{}).Answer(ended, get("/")); got == nil && err == nil {
			t.Error("a request was let through to the network")
		}
	})
}

func FuzzWhatWasRecordedIsFoundAgain(f *testing.F) {
	f.Add("/?token=abcd1234&q=1", "application/json", `{"password":"hunter22"}`, `{"apiKey":"abcd1234"}`)
	f.Add("/abcd1234", "application/x-www-form-urlencoded", "auth=abcd1234&a=%zz", "\xff")
	f.Add("\xde", "\x94", "0", "0")
	f.Fuzz(func(t *testing.T, path, kind, body, reply string) {
		if !utf8.ValidString(path) || !utf8.ValidString(kind) {
			return // a browser sends neither
		}
		var r Recorder
		r.add(post(path, kind, body), reply, nil)
		if _, err := NewPlayer(saved(t, &r, Secrets{}), Secrets{}).Answer(t.Context(), post(path, kind, body)); err != nil {
			t.Error(err)
		}
	})
}

func TestAByteOrderMarkIsRead(t *testing.T) {
	for _, saved := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		text, err := saved.NewEncoder().Bytes([]byte(`{"log":{"comment":"灯"}}`))
		if err != nil {
			t.Fatal(err)
		}
		if log, err := Parse(text); err != nil || log.Comment != "灯" {
			t.Errorf("%v gave %v, %v", saved, log, err)
		}
	}
}
