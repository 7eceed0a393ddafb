package cookiefile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/profiles"
)

var (
	fromFile = []profiles.Cookie{
		{Name: "sid", Value: "s3cret==", Domain: ".shop.example", Path: "/", HTTPOnly: true, Secure: true, Expires: 4102444801},
		{Name: "empty", Domain: "shop.example", Path: "/"},
	}
	fromHeader = []profiles.Cookie{
		{Name: "sid", Value: "s3cret==", Domain: ".shop.example", Path: "/"},
		{Name: "__Host-q", Value: `"a b"`, Domain: "shop.example", Path: "/", Secure: true},
	}
)

const pairs = `sid=s3cret==; __Host-q="a b"`

var readable = map[string]struct {
	text string
	want []profiles.Cookie
}{
	"cookies.txt":   {"\ufeff# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_.shop.example\tTRUE\t/\tTRUE\t4102444800.5\tsid\ts3cret==\r\nshop.example\tFALSE\t/\tFALSE\t0\tempty\t\r\n", fromFile},
	"tabs lost":     {"```\n#HttpOnly_Shop.Example  true  /  true  4102444801000  sid  s3cret==\nshop.example:8080 FALSE / FALSE -1 empty\n```", fromFile},
	"other site":    {"#HttpOnly_.shop.example\tTRUE\t/\tTRUE\t4102444801\tsid\ts3cret==\nmyshop.example\tTRUE\t/\tFALSE\t\ta\tb", fromFile[:1]},
	"Cookie-Editor": {`[{"name":"sid","value":"s3cret==","domain":"shop.example","hostOnly":false,"httpOnly":true,"secure":true,"sameSite":null,"expirationDate":4102444800.5}]`, fromFile[:1]},
	"EditThisCookie": {`// A comment
		[{"name":"empty","value":"","domain":"shop.example","hostOnly":true,"session":true,"sameSite":"unspecified","storeId":"0","id":1}]`, fromFile[1:]},
	"Playwright":    {`{"cookies":[{"name":"empty","value":"","domain":"shop.example","path":"/","expires":-1}],"origins":[]}`, fromFile[1:]},
	"bare header":   {pairs + ";\n", fromHeader},
	"named header":  {"Cookie: " + pairs, fromHeader},
	"console":       {"'" + pairs + "'", fromHeader},
	"a pair a line": {strings.ReplaceAll(pairs, "; ", "\n"), fromHeader},
	"whole request": {"GET /?a=b HTTP/1.1\nHost: shop.example\nCookie: " + pairs + "\nAccept: */*;q=0.8\n", fromHeader},
	"DevTools":      {"accept\n*/*\ncookie\n" + pairs + "\npriority\nu=0", fromHeader},
	"curl":          {"curl 'https://shop.example/' \\\n  -H 'accept: */*' \\\n  -b '" + pairs + "' \\\n  -H 'priority: u=0'", fromHeader},
	"UTF-16":        {"\xff\xfee\x00m\x00p\x00t\x00y\x00=\x00", []profiles.Cookie{{Name: "empty", Domain: ".shop.example", Path: "/"}}},
}

func TestParse(t *testing.T) {
	for name, file := range readable {
		state, _, err := cookiefile.Parse([]byte(file.text), "https://shop.example/login")
		if diff := cmp.Diff(file.want, state.Cookies); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestErrorsNameTheCauseAndQuoteNothing(t *testing.T) {
	for text, want := range map[string]string{
		"# Netscape HTTP Cookie File\n": "no cookies",
		"sid=s3cret":                    "the domain",
		"s3cret":                        "none of",
		"a=1; s3cret":                   "part 2",
		"a=s3cret；b=2":                  "full-width",
		"a=s3cret…":                     "cut short",
		"sid=s3cret; Path=/; HttpOnly":  "Set-Cookie",
		"sid=s3cret\xff":                "UTF-8",
		"\nshop.example\tTRUE\t/\tTRUE\ts3cret\ta\tb":                             "line 2: its expiry",
		"sid\ts3cret\tshop.example\t/\tSession\t9":                                "neither TRUE nor FALSE",
		"[\n{\"name\":s3cret}]":                                                   "line 2",
		`[{"name":"a","value":"b","secure":"s3cret"}]`:                            `cookie 1: "secure" must be true or false`,
		`[{"name":"a","value":"s3cret"}]`:                                         "the domain",
		`{"version":2,"data":"s3cret"}`:                                           "without encryption",
		`{"origins":[{"origin":"file:///s3cret","localStorage":[{"name":"a"}]}]}`: "origin 1",
		`{"origins":[{"origin":"http://a.example","localStorage":[{"name":"` + strings.Repeat("x", 6<<20) + `"}]}]}`: "Chrome's limit",
		strings.Repeat("a=1;", 10_001):            "10000 cookies",
		strings.Repeat("x", cookiefile.MaxSize+1): "64 MiB",
		`{"origins":[{"origin":"http://a.example","indexedDB":[{"name":"s3cret","version":0,"stores":[]}]}]}`: "database 1 of origin 1",
	} {
		_, _, err := cookiefile.Parse([]byte(text), "")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	partitioned := profiles.Cookie{
		Name: "p", Value: "李", Domain: "pay.example", Path: "/a", Secure: true, SameSite: "None",
		Partition: profiles.Partition{TopLevelSite: "https://shop.example", CrossSite: true},
	}
	lax := profiles.Cookie{Name: "a", Value: "1", Domain: "[::1]", Path: "/", SameSite: "Lax"}
	storage := map[string]map[string]string{"https://shop.example:8443": {"user": "李\n"}}
	session := map[string]map[string]string{"https://id.shop.example": {"token": "t"}}
	databases := map[string]map[string]json.RawMessage{"https://shop.example": {
		"auth": json.RawMessage(`{"name":"auth","version":2,"stores":[{"name":"s","records":[{"key":"<id>","value":7615917337495251231}]}]}`),
	}}
	for format, c := range map[cookiefile.Format]struct {
		kept   []profiles.Cookie
		domain string
		lost   int
	}{
		cookiefile.Playwright:   {kept: []profiles.Cookie{lax}},
		cookiefile.CookieEditor: {kept: append([]profiles.Cookie{lax}, fromFile...), lost: 3},
		cookiefile.Netscape:     {kept: fromFile, lost: 4},
		cookiefile.Header:       {kept: fromHeader, domain: "shop.example", lost: 3},
	} {
		state := profiles.State{Cookies: append([]profiles.Cookie{partitioned}, c.kept...), Storage: storage, Session: session, Databases: databases}
		content, lost, err := cookiefile.Write(state, format, c.domain)
		if err != nil || len(lost) != c.lost {
			t.Errorf("%s: lost %q, error %v", format, lost, err)
		}
		want := state
		if format != cookiefile.Playwright {
			want.Storage, want.Session, want.Databases = nil, nil, nil
		}
		if format == cookiefile.Netscape || format == cookiefile.Header {
			want.Cookies = c.kept
		}
		got, found, err := cookiefile.Parse(content, c.domain)
		if diff := cmp.Diff(want, got); err != nil || found != format || diff != "" {
			t.Errorf("%s: read as %s, error %v (-want +got):\n%s", format, found, err, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range readable {
		f.Add([]byte(file.text))
	}
	f.Add([]byte(`{"origins":[{"origin":"http://shop.example","sessionStorage":[{"name":"a"}],"indexedDB":[{"name":"a","version":1,"stores":[]}]}]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		state, _, err := cookiefile.Parse(content, "shop.example")
		if err != nil {
			return
		}
		written, _, err := cookiefile.Write(state, cookiefile.CookieEditor, "")
		if err != nil {
			t.Fatal(err)
		}
		again, _, err := cookiefile.Parse(written, "")
		if diff := cmp.Diff(state.Cookies, again.Cookies, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("error %v (-first +again):\n%s", err, diff)
		}
	})
}

func FuzzStorageSurvivesAnExport(f *testing.F) {
	f.Add(`{"origin":"HTTP://Shop.example:80/a","localStorage":[{"name":"a","value":"<"}],"sessionStorage":[{"name":"b"}],` +
		`"indexedDB":[{"name":"a", "version":1,"stores":[{"name":"s","records":[{"key":1}]}]}]}`)
	f.Fuzz(func(t *testing.T, origins string) {
		state, _, err := cookiefile.Parse([]byte(`{"cookies":[],"origins":[`+origins+`]}`), "")
		if err != nil {
			return
		}
		written, _, err := cookiefile.Write(state, cookiefile.Playwright, "")
		if err != nil {
			t.Fatal(err)
		}
		decoded := cmp.Transformer("decode", func(raw json.RawMessage) (value any) {
			_ = json.Unmarshal(raw, &value) // a number that is too large is nil on both sides
			return value
		})
		again, _, err := cookiefile.Parse(written, "")
		if diff := cmp.Diff(state, again, cmpopts.EquateEmpty(), decoded); err != nil || diff != "" {
			t.Errorf("error %v (-first +again):\n%s", err, diff)
		}
	})
}
