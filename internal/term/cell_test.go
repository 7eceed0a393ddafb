package term

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

func TestALongValueIsPrintedAsAShortOneIs(t *testing.T) {
	const tricky = "台 a\r\n  b\x1b"
	for shift := range len(tricky) + 4 {
		text := strings.Repeat("x", plainjson.PieceSize-shift) + tricky
		var out strings.Builder
		p := NewPrinter(&out)
		p.Data([]byte(`{"a":` + string(plainjson.Quote(text)) + `}`))
		p.Data(plainjson.Quote(text))
		p.Paragraph(Bold(text))
		if want := "  a  " + Line(text) + "\n  " + Safe(text) + "\n" + Safe(text) + "\n"; out.String() != want {
			t.Errorf("shifted by %d: %q", shift, strings.ReplaceAll(out.String(), "x", ""))
		}
	}
}
