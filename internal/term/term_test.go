package term

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand"
	"strings"
	"testing"
	"testing/quick"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// hostile clears the screen, sets the clipboard, overwrites the line and reverses text.
const hostile = "a\x1b[2J\x1b]52;c;eA==\x07\r\b\u009b31m\u202e\u2028\x7f%s"

func onTerminal(w io.Writer, columns int) *Printer {
	return &Printer{w: w, columns: func() int { return columns }}
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func expectHarmless(t *testing.T, text string) {
	t.Helper()
	acts := func(r rune) bool {
		return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	if strings.ContainsFunc(text, acts) || !utf8.ValidString(text) {
		t.Errorf("%q could act on a terminal", text)
	}
}

func FuzzAnyTextStaysText(f *testing.F) {
	for _, seed := range []string{hostile, "\xff\x9b", "台灯\r\n👩‍👩‍👧", `[{"a":"\u001b"},{"\u009b":[1]}]`, `{"a":[{}],"b":[{"c":`, "", "{}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var out strings.Builder
		for _, p := range []*Printer{NewPrinter(&out), onTerminal(&out, 20)} {
			p.Printf("%s %v %10s %s\n", text, errors.New(text), []byte(text), Red(text))
			p.Table([]string{text}, [][]string{{text, text}})
			p.Data(json.RawMessage(text))
		}
		expectHarmless(t, out.String())
		if strings.Contains(Line(text), "\n") {
			t.Errorf("Line(%q) is several lines", text)
		}
	})
}

func TestJSONIsHarmlessAndKeepsItsValue(t *testing.T) {
	var out strings.Builder
	if err := NewPrinter(&out).JSON(hostile + "\r\n<&>"); err != nil {
		t.Fatal(err)
	}
	expectHarmless(t, out.String())
	var back string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil {
		t.Fatal(err)
	}
	expectText(t, back, hostile+"\r\n<&>")
}

func TestOnlyOurOwnColourReachesATerminal(t *testing.T) {
	var out strings.Builder
	(&Printer{w: &out, colour: true}).Printf("%s", Red("\x1b[0m"))
	NewPrinter(&out).Printf(" %s", Red("plain"))
	expectText(t, out.String(), "\x1b[31m\\u001b[0m\x1b[0m plain")
}

func TestColumnsAlignByDisplayWidth(t *testing.T) {
	var out strings.Builder
	NewPrinter(&out).Table([]string{"name", "n"}, [][]string{{"台灯灯", "1"}, {"e\u0301", "2"}, {"👩‍👩‍👧", "3"}, {"a\nb", "4"}})
	expectText(t, out.String(), "  name    n\n  台灯灯  1\n  e\u0301       2\n  👩‍👩‍👧      3\n  a b     4\n")
}

func TestTruncateFitsAndKeepsWholeCharacters(t *testing.T) {
	characters := []string{"a", "灯", "e\u0301", "👩‍👩‍👧"}
	property := func(picks []uint8, room uint8) bool {
		var text strings.Builder
		starts := map[string]bool{"...": true}
		for _, pick := range picks {
			text.WriteString(characters[int(pick)%len(characters)])
			starts[text.String()+"..."] = true
		}
		width := 3 + int(room)%60
		got := truncate(text.String(), width)
		if uniseg.StringWidth(text.String()) <= width {
			return got == text.String()
		}
		return starts[got] && uniseg.StringWidth(got) <= width
	}
	if err := quick.Check(property, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestDataKeepsOrderAndDigits(t *testing.T) {
	for value, want := range map[string]string{
		`{"z":12345678901234567890,"a":null,"m":{"k":[1]}}`: "  z  12345678901234567890\n  a  null\n  m  {\"k\":[1]}\n",
		`{"rows":[{"id":"A"},{"n":1,"id":"B"}],"total":2}`:  "  total  2\n\n  rows (2)\n  id  n\n  A\n  B   1\n",
		`["a",{"b":1}]`: "  a\n  {\"b\":1}\n",
		`"text"`:        "  text\n",
		`[]`:            "  []\n",
	} {
		var out strings.Builder
		NewPrinter(&out).Data(json.RawMessage(value))
		expectText(t, out.String(), want)
	}
}

func TestDataIsCutOnlyOnATerminalAndSaysSo(t *testing.T) {
	long := strings.Repeat("灯", 100)
	value := json.RawMessage(`[{"title":"` + long + `","id":"A1"}]`)
	var piped, shown strings.Builder
	NewPrinter(&piped).Data(value)
	if !strings.Contains(piped.String(), long) {
		t.Errorf("a pipe got less than the whole value:\n%s", &piped)
	}
	onTerminal(&shown, 21).Data(value)
	expectText(t, shown.String(), "  title            id\n  灯灯灯灯灯灯...  A1\n  Long values are cut to fit; --json prints them whole.\n")
}

func TestProgressStaysBelowOtherText(t *testing.T) {
	var piped, shown strings.Builder
	for _, p := range []*Printer{NewPrinter(&piped), onTerminal(&shown, 80)} {
		p.Progress(1, 2)
		p.Printf("log\n")
		p.EndProgress()
	}
	const bar = "[===============               ] 1/2"
	expectText(t, piped.String(), "log\n")
	expectText(t, shown.String(), eraseLine+bar+eraseLine+"log\n"+bar+eraseLine)
}

func TestProgressTakesAnyNumbers(t *testing.T) {
	expectText(t, progressBar(7, 0), "7 done")
	expectText(t, progressBar(-1, 2), "["+strings.Repeat(" ", barWidth)+"] -1/2")
	expectText(t, progressBar(1e300, 1e-300), "["+strings.Repeat("=", barWidth)+"] 1e+300/1e-300")
}

func TestLostOutputIsRemembered(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	p := NewPrinter(w)
	p.Printf("lost")
	if !errors.Is(p.Err(), io.ErrClosedPipe) {
		t.Errorf("got %v", p.Err())
	}
}

func TestAPipeCannotAnswerAQuestion(t *testing.T) {
	yes, err := NewPrinter(io.Discard).Confirm(t.Context(), strings.NewReader("y\n"), "Sure?")
	if yes || !errors.Is(err, ErrNotTerminal) {
		t.Errorf("got %v, %v", yes, err)
	}
}

func TestAwaitEndsWithItsContext(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Await(ctx, func() ([]byte, error) { return io.ReadAll(r) }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
