package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var numeral = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)

// FormatOf tells an export's format by its file's extension.
func FormatOf(fileName string) (Format, error) {
	switch format := Format(strings.TrimPrefix(strings.ToLower(filepath.Ext(fileName)), ".")); format {
	case XLSX, CSV, JSONLines:
		return format, nil
	default:
		return "", refusal.Errorf("cannot export to %q: end the name in .xlsx, .csv or .jsonl", fileName)
	}
}

// Export writes each record's cells under header, and its result beside them.
// It ranges over records twice, first to learn the columns. The notes say what did not fit.
func Export(w io.Writer, format Format, header []string, records iter.Seq2[Record, error], wording Wording) (notes []string, err error) {
	return newLayout(format, header, wording).export(w, format, records)
}

func (l *layout) export(w io.Writer, format Format, records iter.Seq2[Record, error]) (notes []string, err error) {
	write := map[Format]func(io.Writer, *layout, iter.Seq2[Record, error]) error{
		XLSX: writeWorkbook, CSV: writeCSV, JSONLines: writeJSONLines,
	}[format]
	if write == nil {
		return nil, refusal.Errorf("cannot export as %q: choose xlsx, csv or jsonl", format)
	}
	if err := l.survey(records); err != nil {
		return nil, err
	}
	if err := write(w, l, records); err != nil {
		return nil, err
	}
	return l.losses.notes(), nil
}

func writeCSV(w io.Writer, l *layout, records iter.Seq2[Record, error]) error {
	// Without the mark, Excel reads the file in the system's old code page.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	line := make([]string, len(l.main.columns))
	for i, c := range l.main.columns {
		line[i] = guard(c.name)
	}
	if err := out.Write(line); err != nil {
		return err
	}
	for record, err := range records {
		if err != nil {
			return err
		}
		values, _ := l.split(record)
		for i, cell := range l.place(l.main, values, record.Number) {
			line[i] = guard(shownText(cell))
		}
		if err := out.Write(line); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// guard keeps a spreadsheet from taking a CSV cell for a formula.
func guard(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// looksLikeFormula looks past apostrophes, so that unguard can tell guard's from the text's own.
func looksLikeFormula(text string) bool {
	start := strings.TrimLeft(text, "' \t\r\n")
	return strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !numeral.MatchString(text)
}

// shownText is a cell's text in a spreadsheet, where null is an empty cell.
func shownText(c Cell) string {
	if c == (Cell{"null", JSON}) {
		return ""
	}
	return c.Text
}

func writeJSONLines(w io.Writer, l *layout, records iter.Seq2[Record, error]) error {
	out := bufio.NewWriter(w)
	keys, taken := make([][]byte, len(l.main.columns)), names{}
	for i, c := range l.main.columns {
		keys[i] = append(jsonOf(Cell{Text: taken.claim(c.name)}), ':') // the user's columns may share a name
	}
	for record, err := range records {
		if err != nil {
			return err
		}
		values, _ := l.split(record)
		present := make([]bool, len(keys))
		for _, v := range values {
			if i, ok := l.main.index[v.key]; ok {
				present[i] = true
			}
		}
		var members [][]byte
		for i, cell := range l.place(l.main, values, record.Number) {
			if present[i] {
				members = append(members, append(bytes.Clone(keys[i]), jsonOf(cell)...))
			}
		}
		if _, err := fmt.Fprintf(out, "{%s}\n", bytes.Join(members, []byte(","))); err != nil {
			return err
		}
	}
	return out.Flush()
}

// jsonOf writes a cell as its kind. A number with leading zeros is not JSON, and so becomes a string.
func jsonOf(c Cell) []byte {
	var out bytes.Buffer
	if c.Kind != Text && c.Kind != Date && json.Compact(&out, []byte(c.Text)) == nil {
		return out.Bytes()
	}
	return plainjson.Quote(c.Text)
}
