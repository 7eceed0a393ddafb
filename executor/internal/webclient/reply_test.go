package webclient

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/feedwright/feedwright/script"
)

func packed[W io.WriteCloser](text string, open func(io.Writer) W) string {
	var b bytes.Buffer
	w := open(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func serving(t *testing.T, body, header, value string) *rig {
	t.Helper()
	return newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, value)
		_, _ = io.WriteString(w, body)
	})
}

func TestCompressedReplies(t *testing.T) {
	t.Parallel()
	const text = "台灯 lamp"
	rawDeflate := func(w io.Writer) *flate.Writer { f, _ := flate.NewWriter(w, 1); return f }
	zstandard := func(w io.Writer) *zstd.Encoder { z, _ := zstd.NewWriter(w); return z }
	for _, c := range [][2]string{
		{"GZIP", packed(text, gzip.NewWriter)},
		{"deflate", packed(text, zlib.NewWriter)},
		{"deflate", packed(text, rawDeflate)},
		{"zstd", packed(text, zstandard)},
		{"gzip, br", packed(packed(text, gzip.NewWriter), brotli.NewWriter)},
		{"utf-8", text},
	} {
		r := serving(t, c[1], "Content-Encoding", c[0])
		r.gives(t, Request{}, text)
		r.gives(t, Request{Method: "HEAD"}, "")
	}
}

func TestBrokenAndOversizeReplies(t *testing.T) {
	t.Parallel()
	megabyte := packed(strings.Repeat("0", 1<<20), gzip.NewWriter)
	for _, c := range []struct{ body, header, value, words string }{
		{"short", "Content-Length", "100", "to its end"},
		{megabyte[:100], "Content-Encoding", "gzip", "to its end"},
		{"", "Content-Length", strconv.Itoa(script.MaxResultSize + 1), "limit of 64 MiB"},
		{strings.Repeat(megabyte, 65), "Content-Encoding", "gzip", "limit of 64 MiB"},
	} {
		_, err := serving(t, c.body, c.header, c.value).do(t, Request{})
		wantError(t, err, c.words)
	}
}

func TestCharset(t *testing.T) {
	t.Parallel()
	ascii := strings.Repeat(" ", 2000)
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json; charset=GB2312", "{}", "gbk"},
		{"text/plain; charset=gbk", "\ufeffa", "utf-8"},
		{"text/plain; charset=hz-gb-2312", "a", "utf-8"},
		{"text/plain; charset=nonsense", "a", "utf-8"},
		{"text/html", `<meta charset="Shift_JIS">`, "shift_jis"},
		{"text/html", `<meta charset="iso-8859-1">caf` + "\xe9", "windows-1252"},
		{"text/html", ascii + "灯", "utf-8"},
		{"application/json", `"<meta charset=gbk>"`, "utf-8"},
	} {
		reply := Reply{Header: http.Header{"Content-Type": {c.contentType}}, Body: []byte(c.body)}
		if got := reply.Charset(); got != c.want {
			t.Errorf("%s, %.40q: got %s, want %s", c.contentType, c.body, got, c.want)
		}
	}
}

func TestOnlyALargeReplyWaitsForRoom(t *testing.T) {
	t.Parallel()
	for size, want := range map[int]int{largeReply - 1: 0, largeReply + 1: 1} {
		waits := 0
		r := serving(t, packed(strings.Repeat("0", size), gzip.NewWriter), "Content-Encoding", "gzip")
		reply, err := r.do(t, Request{AwaitRoom: func() { waits++ }})
		if err != nil || len(reply.Body) != size || waits != want {
			t.Errorf("%d bytes: %d waits, %v", size, waits, err)
		}
	}
}

func FuzzAnyReplyCanBeHandedOver(f *testing.F) {
	f.Add("gzip", "text/html", packed(`<meta charset="gbk">`, gzip.NewWriter))
	f.Add("deflate, br", "text/plain; charset=\xff", "\x78")
	f.Fuzz(func(t *testing.T, coding, kind, body string) {
		reply, err := read(&http.Response{
			Request: &http.Request{}, Body: io.NopCloser(strings.NewReader(body)),
			Header: http.Header{"Content-Encoding": {coding}, "Content-Type": {kind}},
		}, "", false, nil)
		if err != nil {
			return
		}
		// TextDecoder throws for "replacement", and for a name that it does not know.
		if _, err := htmlindex.Get(reply.Charset()); err != nil || reply.Charset() == "replacement" {
			t.Errorf("the charset is %q", reply.Charset())
		}
	})
}
