package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const secret = "SEC-signing"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sendAll(t *testing.T, target Target, m Message) error {
	t.Helper()
	if _, err := target.Check(); err != nil {
		t.Fatal(err)
	}
	for _, part := range target.Parts(m) {
		if err := target.Send(t.Context(), part); err != nil {
			return err
		}
	}
	return nil
}

func file(name, content, url string) File {
	return File{task.File{Name: name, Size: len(content), Content: []byte(content)}, url, "the command"}
}

func mac(key, message string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(message))
	return h.Sum(nil)
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.600q", part, text)
		}
	}
}

// chat stands in for a service: it refuses what the service's documentation rules out.
type chat struct {
	texts, files []string
	uploaded     string
}

func (c *chat) feishu(r *http.Request) string {
	raw, _ := io.ReadAll(r.Body)
	var body struct {
		Type            string `json:"msg_type"`
		Timestamp, Sign string
		Content         struct{ Text string }
	}
	switch {
	case json.Unmarshal(raw, &body) != nil || body.Type != "text" || len(raw) > 20_000:
		return `{"code":9499,"msg":"Bad Request"}`
	case len(body.Timestamp) != 10 || body.Sign != base64.StdEncoding.EncodeToString(mac(body.Timestamp+"\n"+secret, "")):
		return `{"code":19021,"msg":"sign match fail"}`
	}
	c.texts = append(c.texts, body.Content.Text)
	return `{"code":0,"msg":"success"}`
}

func (c *chat) dingTalk(r *http.Request) string {
	raw, _ := io.ReadAll(r.Body)
	var body struct {
		MsgType string
		Text    struct{ Content string }
	}
	query := r.URL.Query()
	switch timestamp := query.Get("timestamp"); {
	case json.Unmarshal(raw, &body) != nil || body.MsgType != "text" || len(raw) > 20_000:
		return `{"errcode":460101,"errmsg":"message too long"}`
	case query.Get("key") != "k" || len(timestamp) != 13 || query.Get("sign") != base64.StdEncoding.EncodeToString(mac(secret, timestamp+"\n"+secret)):
		return `{"errcode":310000,"errmsg":"sign not match"}`
	}
	c.texts = append(c.texts, body.Text.Content)
	return `{"errcode":0,"errmsg":"ok"}`
}

func (c *chat) weCom(r *http.Request) string {
	if r.URL.RequestURI() == "/webhook/upload_media?key=k&type=file" {
		f, header, err := r.FormFile("media")
		if err != nil || header.Size <= 5 || header.Size > 20<<20 {
			return `{"errcode":40006,"errmsg":"invalid file size"}`
		}
		content, _ := io.ReadAll(f)
		c.uploaded = header.Filename + "=" + string(content)
		return `{"errcode":0,"media_id":"M1"}`
	}
	var body struct {
		MsgType string
		Text    struct{ Content string }
		File    map[string]string
	}
	switch err := json.NewDecoder(r.Body).Decode(&body); {
	case err == nil && body.MsgType == "file" && body.File["media_id"] == "M1":
		c.files = append(c.files, c.uploaded)
	case err == nil && body.MsgType == "text" && len(body.Text.Content) <= 2048:
		c.texts = append(c.texts, body.Text.Content)
	default:
		return `{"errcode":40058,"errmsg":"invalid parameter"}`
	}
	return `{"errcode":0,"errmsg":"ok"}`
}

func (c *chat) slack(r *http.Request) string {
	var body struct{ Text string }
	if json.NewDecoder(r.Body).Decode(&body) != nil || utf8.RuneCountInString(body.Text) > 4000 || strings.ContainsAny(body.Text, "<>") {
		return "invalid_payload"
	}
	c.texts = append(c.texts, body.Text)
	return "ok"
}

func newChat(t *testing.T, kind Kind) (*chat, Target) {
	c := &chat{}
	answer := map[Kind]func(*http.Request) string{Feishu: c.feishu, DingTalk: c.dingTalk, WeCom: c.weCom, Slack: c.slack}[kind]
	target := Target{Kind: kind, URL: serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, answer(r)) }) + "/webhook/send?key=k"}
	if services[kind].takesSecret {
		target.Secret = secret
	}
	return c, target
}

func TestChatsTakeAnUnrulyResult(t *testing.T) {
	const everyone = `<at user_id="all">x</at> <@all> <!channel> @all @所有人 `
	for _, kind := range []Kind{Feishu, DingTalk, WeCom, Slack} {
		t.Run(string(kind), func(t *testing.T) {
			c, target := newChat(t, kind)
			err := sendAll(t, target, Message{
				Title: everyone, Text: everyone + strings.Repeat("价格\"&\n\x01😀", 20_000), Footer: "the footer",
				Links: []script.Link{{Title: everyone, URL: "https://shop.example/@all/<at>"}},
				Files: []File{file("结果.md", "# result", "https://runner.example/files/T"), file("tiny", "1", "")},
			})
			if err != nil {
				t.Fatal(err)
			}
			all := strings.Join(c.texts, "\n")
			has(t, all, cutNote, "the footer", "https://shop.example/@all/%3Cat%3E", "tiny (1 B): save it with 'the command'")
			if found := regexp.MustCompile(`<at|<@|<!| @all|@所有人|\x{FFFD}`).FindString(all); found != "" {
				t.Errorf("%q arrived", found)
			}
			if kind != WeCom {
				has(t, all, "结果.md (8 B): https://runner.example/files/T")
			} else if len(c.files) != 1 || c.files[0] != "结果.md=# result" {
				t.Errorf("the files are %q", c.files)
			}
		})
	}
}

func TestLinksAreNeverCut(t *testing.T) {
	c, target := newChat(t, WeCom)
	m := Message{Title: "title", Text: "text"}
	for i := range 1000 {
		m.Links = append(m.Links, script.Link{URL: fmt.Sprintf("https://shop.example/%d/end", i)})
	}
	if err := sendAll(t, target, m); err != nil || len(c.texts) != maxTexts {
		t.Fatalf("%d texts: %v", len(c.texts), err)
	}
	all := strings.Join(c.texts, "\n")
	sent := strings.Count(all, "https:")
	if whole := strings.Count(all, "/end"); whole != sent {
		t.Errorf("%d of %d links are whole", whole, sent)
	}
	has(t, all, fmt.Sprintf("[%d more links", 1000-sent))
}

func TestRefusals(t *testing.T) {
	const token = "abcdef-0123456789"
	for _, c := range []struct {
		kind         Kind
		status       int
		answer, want string
		wait         time.Duration
	}{
		{Feishu, 200, `{"code":11232,"msg":"frequency limited"}`, "11232", 10 * time.Second},
		{Feishu, 200, `<html>Sign in</html>`, "check the channel's URL", 0},
		{DingTalk, 200, `{"errcode":130101,"errmsg":"send too fast"}`, "too fast", 10 * time.Minute},
		{DingTalk, 200, `{"errcode":"310000","errmsg":"sign not match"}`, "secret", 0},
		{DingTalk, 200, `{"errcode":90030,"errmsg":"webhook over limit"}`, "allowance", 0},
		{DingTalk, 200, `{"errcode":300005,"errmsg":"token is not exist"}`, "URL again", 0},
		{DingTalk, 200, `{"errcode":660026,"errmsg":"sending too many messages per minute"}`, "660026", time.Minute},
		{DingTalk, 200, `{"errcode":400102,"errmsg":"bot is stopped"}`, "turn it on", 0},
		{WeCom, 200, `{"errcode":45033,"errmsg":"api concurrent out of limit"}`, "45033", 10 * time.Second},
		{Feishu, 200, `{"code":11233,"msg":"chat rate limit"}`, "11233", 10 * time.Second},
		{Feishu, 200, `{"code":"Forbidden"}`, "not Feishu's", 0},
		{DingTalk, 200, `{}`, "not DingTalk's", 0},
		{WeCom, 200, `{"errcode":45009,"errmsg":"limit for ` + token + `"}`, "limit for ***", time.Minute},
		{Slack, 200, `{"ok":false,"error":"no_text"}`, "no_text", 0},
		{Slack, 429, `rate_limited`, "429", 7 * time.Second},
		{Webhook, 307, ``, "redirects are not followed", 0},
		{Webhook, 404, `no route /hook/` + token, "404", 0},
		{Webhook, 0, ``, "EOF", 0},
	} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if _, _ = io.Copy(io.Discard, r.Body); c.status == 0 {
				panic(http.ErrAbortHandler)
			} else if c.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "7")
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.answer)
		})
		err := sendAll(t, Target{Kind: c.kind, URL: url + "/hook/" + token}, Message{Title: "title"})
		if f, ok := errors.AsType[*Failure](err); !ok || !strings.Contains(f.Reason, c.want) || strings.Contains(f.Reason, token) || f.Wait != c.wait {
			t.Errorf("%+v gave %#v", c, err)
		}
	}
}

func TestRatesAreWithinTheDocumentedOnes(t *testing.T) {
	for _, limit := range []struct {
		kind   Kind
		count  int
		window time.Duration
	}{{Feishu, 5, time.Second}, {Feishu, 100, time.Minute}, {DingTalk, 20, time.Minute}, {WeCom, 20, time.Minute}, {Slack, 1, time.Second}} {
		if rate := limit.kind.Rate(); rate.Burst+int(limit.window/rate.Gap) > limit.count {
			t.Errorf("%+v passes %+v", rate, limit)
		}
	}
}

func TestAWebhookGetsTheSignedReport(t *testing.T) {
	var body []byte
	var header http.Header
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ = io.ReadAll(r.Body)
		header = r.Header
	})
	report := &task.Report{Data: []byte(`{"id":12345678901234567890}`), Outcome: task.Outcome{Evidence: []task.File{{Name: "screenshot.png"}}}}
	m := Message{ID: "D1", Event: "task", Report: report, Files: []File{file("a.md", "<价>", ""), file("b.bin", "\xff\x00", "")}}
	if err := sendAll(t, Target{Webhook, url, secret}, m); err != nil {
		t.Fatal(err)
	}
	has(t, string(body), `"data":{"id":12345678901234567890}`, `"links":[]`, `"size":5,"content":"<价>"`, `"encoding":"base64","content":"/wA="`)
	if strings.Contains(string(body), "screenshot") {
		t.Error("evidence was sent")
	}
	signed := header.Get("X-Feedwright-Delivery") + "." + header.Get("X-Feedwright-Timestamp") + "." + string(body)
	if !strings.HasPrefix(signed, "D1.1") || header.Get("X-Feedwright-Signature") != fmt.Sprintf("sha256=%x", mac(secret, signed)) {
		t.Errorf("the headers are %v", header)
	}
}

func FuzzTextsFit(f *testing.F) {
	f.Add("title", "价<at \x00", "https://shop.example/", uint16(900))
	f.Add("<@all>", "@all ", "https://shop.example/"+strings.Repeat("a", 3000), uint16(300))
	f.Fuzz(func(t *testing.T, title, text, url string, times uint16) {
		m := Message{Title: title, Text: strings.Repeat(clip.Prefix(text, 100), int(times)), Links: []script.Link{{Title: title, URL: url}}}
		for _, l := range []layout{{2048, func(s string) int { return len(s) }}, {19_500, encodedSize}} {
			for _, sent := range l.texts(m, nil) {
				if l.size(sent) > l.limit || strings.Contains(sent, "<@") {
					t.Fatalf("%d bytes: %q", l.size(sent), sent)
				}
			}
		}
	})
}

func TestWhichOfABotsRefusalsAreFinal(t *testing.T) {
	for _, c := range []struct {
		status, code int
		final        bool
	}{
		{200, 430101, true}, {200, 430102, true}, {200, 430103, true}, {200, 430104, true}, {200, 400013, true},
		{413, 1, true}, {200, -1, false}, {200, 660026, false}, {200, 310000, false},
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprintf(w, `{"errcode":%d}`, c.code)
		})
		err := sendAll(t, Target{Kind: DingTalk, URL: url}, Message{Title: "title"})
		if f, ok := errors.AsType[*Failure](err); !ok || f.Final != c.final {
			t.Errorf("%+v gave %#v", c, err)
		}
	}
}
