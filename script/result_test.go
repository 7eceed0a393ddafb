package script_test

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/feedwright/feedwright/script"
)

func TestDecodeResult(t *testing.T) {
	call := bind(t, parse(t, shop), "", "")
	for returned, want := range map[string]script.Result{
		``:                                {},
		`null`:                            {},
		`"text"`:                          {Data: []byte(`"text"`)},
		`[1]`:                             {Data: []byte(`[1]`)},
		`{"Message":"a"}`:                 {Data: []byte(`{"Message":"a"}`)},
		`{"message":404,"files":null}`:    {Message: "404"},
		`{"message":"好","data":"\ud800"}`: {Message: "好", Data: []byte(`"\ud800"`)},
		`{"links":[{"title":"A","url":"https://a.example"},{"url":"HTTPS:b.example"}]}`: {
			Links: []script.Link{{Title: "A", URL: "https://a.example"}, {Title: "https://b.example/", URL: "https://b.example/"}},
		},
		`{"files":[{"name":"a.txt","format":"text","content":""},{"name":"A.TXT","encoding":"base64","content":"/w=="}]}`: {
			Files: []script.File{{Name: "a.txt", Format: "text", Content: []byte{}}, {Name: "A (2).TXT", Content: []byte{0xff}}},
		},
	} {
		got, err := call.DecodeResult([]byte(returned))
		equal(t, err, nil)
		equal(t, got, want)
	}
}

func TestResultWarnings(t *testing.T) {
	call := bind(t, parse(t, shop, `@sellerfeeds-tool {"name":"t","outputSchema":{"required":["price"]}}`), "", "")
	for returned, says := range map[string]string{
		`{"data":{}}`:                            "price is required",
		`{"links":[{"url":"http://a.example"}]}`: "links[0]",
		`{"links":[7]}`:                          "links[0]",
		`{"links":"https://a.example"}`:          "array",
		`{"message":"a","rows":[]}`:              "(rows)",
	} {
		got, err := call.DecodeResult([]byte(returned))
		if err != nil || len(got.Links) > 0 || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], says) {
			t.Errorf("%s: got %+v, %v", returned, got, err)
		}
	}
}

func TestInvalidResults(t *testing.T) {
	call := bind(t, parse(t, shop), "", "")
	for returned, says := range map[string]string{
		`{`:                          "JSON",
		`{"files":"a"}`:              "array",
		`{"files":[{"content":{}}]}`: "files[0] must have a string",
		`{"files":[{"content":"!","encoding":"base64"}]}`: "not base64",
		`{"files":[{"content":"a","encoding":"gbk"}]}`:    "unknown encoding",
	} {
		_, err := call.DecodeResult([]byte(returned))
		failsWith(t, err, script.CodeInvalidResult, says)
	}
	_, err := call.DecodeResult(make([]byte, script.MaxResultSize+1))
	failsWith(t, err, script.CodeInvalidResult, "64 MiB")
}

func TestFileNames(t *testing.T) {
	var r script.Result
	for i, c := range [][2]string{
		{"结果 1.md", "结果 1.md"},
		{"../../up.txt", "up.txt"},
		{`C:\dir\a:b?.txt. `, "C__dir_a_b_.txt"},
		{"2026/01/02.csv", "2026_01_02.csv"},
		{"Nul.tar.gz", "_Nul.tar.gz"},
		{"a\x00\u202egpj.exe", "a__gpj.exe"},
		{"..", "file"},
		{"", "file (2)"},
		{"file (2)", "file (2) (2)"},
		{"\u00e9.txt", "\u00e9.txt"},
		{"E\u0301.txt", "E\u0301 (2).txt"},
		{strings.Repeat("灯", 200) + ".png", strings.Repeat("灯", 66) + ".png"},
	} {
		r.AddFile(script.File{Name: c[0]})
		equal(t, r.Files[i].Name, c[1])
	}
}

func FuzzDecodeResult(f *testing.F) {
	f.Add(`{"links":[{"url":"https://a"}],"files":[{"name":"../a.b","content":""},{"name":"A.b","content":""}]}`)
	call := bind(f, parse(f, shop), "", "")
	f.Fuzz(func(t *testing.T, returned string) {
		r, _ := call.DecodeResult([]byte(returned))
		taken := map[string]bool{}
		for _, file := range r.Files {
			name := strings.ToLower(file.Name)
			if taken[name] || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || len(file.Name) > 255 || !utf8.ValidString(file.Name) {
				t.Errorf("unsafe name %q", file.Name)
			}
			taken[name] = true
		}
		for _, link := range r.Links {
			if !strings.HasPrefix(link.URL, "https://") {
				t.Errorf("unsafe link %q", link.URL)
			}
		}
	})
}
