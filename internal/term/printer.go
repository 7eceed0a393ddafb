package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/spool"
)

// Printer writes to one stream. Whatever it is given to print is made [Safe] first.
// It is safe for concurrent use.
type Printer struct {
	w       io.Writer
	columns func() int // nil unless w is a terminal that understands escape sequences
	colour  bool

	mu      sync.Mutex
	err     error
	bar     string // the progress bar now on the last line
	drawnAt time.Time
}

// NewPrinter returns a Printer that uses colour and shows progress only if w is a terminal.
func NewPrinter(w io.Writer) *Printer {
	p := &Printer{w: w}
	if f, ok := terminal(w); ok && os.Getenv("TERM") != "dumb" && enableEscapes(f) {
		p.colour = os.Getenv("NO_COLOR") == ""
		p.columns = func() int {
			if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	return p
}

func terminal(stream any) (*os.File, bool) {
	if spooled, ok := stream.(*spool.Writer); ok {
		stream = spooled.Unwrap()
	}
	f, ok := stream.(*os.File)
	return f, ok && term.IsTerminal(int(f.Fd()))
}

// Styled is text with a style, for [Printer.Printf]. The style shows only where colour does.
type Styled struct{ code, text string }

// Bold marks a heading or a name.
func Bold(text string) Styled { return Styled{"1", text} }

// Dim marks detail.
func Dim(text string) Styled { return Styled{"2", text} }

// Red marks a failure.
func Red(text string) Styled { return Styled{"31", text} }

// Green marks a success.
func Green(text string) Styled { return Styled{"32", text} }

// Yellow marks a warning.
func Yellow(text string) Styled { return Styled{"33", text} }

// Printf is fmt.Printf with every argument made safe. The format must be the program's own text.
func (p *Printer) Printf(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		safe[i] = argument{p, arg}
	}
	p.write(fmt.Sprintf(format, safe...))
}

type argument struct {
	printer *Printer
	value   any
}

func (a argument) Format(state fmt.State, verb rune) {
	styled, ok := a.value.(Styled)
	if !ok {
		styled.text = fmt.Sprintf(fmt.FormatString(state, verb), a.value)
	}
	_, _ = io.WriteString(state, a.printer.render(styled))
}

func (p *Printer) render(s Styled) string {
	if !p.colour || s.code == "" || s.text == "" {
		return Safe(s.text)
	}
	return "\x1b[" + s.code + "m" + Safe(s.text) + "\x1b[0m"
}

// Paragraph prints a text of any length, and ends its line.
func (p *Printer) Paragraph(s Styled) { p.paragraph("", s.code, cell{text: s.text}) }

func (p *Printer) paragraph(margin, style string, c cell) {
	out := p.gather()
	defer out.end()
	out.add(margin)
	held := "" // the first half of a line break, perhaps
	for piece := range c.pieces {
		text, endsInReturn := strings.CutSuffix(held+piece, "\r")
		if held = ""; endsInReturn {
			held = "\r"
		}
		out.add(p.render(Styled{style, text}))
	}
	out.add(Safe(held) + "\n")
}

// JSON prints one value, which may be a [*plainjson.Stream]: indented on a terminal, on one line elsewhere.
// Unsafe characters are escaped, which leaves the value as it is.
func (p *Printer) JSON(value any) error {
	pieces, err := plainjson.Pieces(value)
	if err == nil && p.columns != nil {
		pieces, err = indented(pieces)
	}
	if err != nil {
		return err
	}
	out := p.gather()
	defer out.end()
	for piece := range pieces {
		out.add(Safe(string(piece)))
	}
	out.add("\n")
	return nil
}

func indented(pieces iter.Seq[[]byte]) (iter.Seq[[]byte], error) {
	var compact, document bytes.Buffer
	if _, err := plainjson.Write(&compact, pieces); err != nil {
		return nil, err
	}
	err := json.Indent(&document, compact.Bytes(), "", "  ")
	return clip.Pieces(document.Bytes(), plainjson.PieceSize), err
}

// Err returns the first error in writing, so that lost output does not pass for success.
func (p *Printer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

func (p *Printer) write(text string) {
	out := p.gather()
	defer out.end()
	out.add(text)
}

// output is a text on its way to the place above the progress bar. A short one takes one write.
// Nothing else is printed until it ends.
type output struct {
	printer *Printer
	waiting strings.Builder
}

func (p *Printer) gather() *output {
	p.mu.Lock()
	out := &output{printer: p}
	if p.bar != "" {
		out.add(eraseLine)
	}
	return out
}

func (o *output) add(text string) {
	if o.waiting.Len() >= plainjson.PieceSize {
		o.printer.writeLocked(o.waiting.String())
		o.waiting.Reset()
	}
	o.waiting.WriteString(text)
}

func (o *output) end() {
	defer o.printer.mu.Unlock()
	o.waiting.WriteString(o.printer.bar)
	o.printer.writeLocked(o.waiting.String())
}

func (p *Printer) writeLocked(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, text)
	}
}
