package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB, unpacked; split it into smaller files", MaxSize>>20)
	errNotTable = errors.New("not a table or text; save it as .xlsx or as CSV UTF-8")

	jsonLinesStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*["}]`)
	lineEnds       = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Read reads a list, CSV, TSV, xlsx or JSON Lines, telling which by its content.
// A table has at least one row.
func Read(r io.Reader, o Options) (*Table, error) {
	if o.IsField == nil {
		o.IsField = func(string) bool { return false }
	}
	name := cmp.Or(o.Name, "the file")
	content, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, refusal.MarkPath(err))
	}
	table, err := parse(content, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, refusal.Mark(err))
	}
	return table, nil
}

func parse(content []byte, o Options) (*Table, error) {
	switch {
	case len(content) > MaxSize:
		return nil, errTooLarge
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return readWorkbook(content, o)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("an old .xls workbook, or one with a password; save it as .xlsx without a password")
	case o.Sheet != "":
		return nil, refusal.Settingf("sheet", "not a workbook, so it has no sheet to choose")
	}
	text, err := decode(content, o.Encoding)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(text) == "":
		return nil, errors.New("the file is empty")
	case o.Field != "":
		return readList(text, o)
	case jsonLinesStart.MatchString(text):
		return readJSONLines(text, o)
	default:
		return readDelimited(text, o)
	}
}

// decode returns the text with every line ending in "\n".
func decode(content []byte, encoding string) (string, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return "", refusal.Settingf("encoding", "unknown encoding %q; try gb18030, big5, shift_jis or windows-1252", encoding)
		}
		decoder = named.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), content)
	switch {
	case bytes.IndexByte(text, 0) >= 0:
		return "", refusal.Settingf("encoding", "%w (UTF-16 without a byte-order mark needs the encoding utf-16le)", errNotTable)
	case err != nil || !utf8.Valid(text):
		return "", refusal.Settingf("encoding", "not UTF-8 text; name its encoding, such as gb18030 for Chinese Excel, or save it as .xlsx or as CSV UTF-8")
	case encoding != "" && bytes.ContainsRune(text, utf8.RuneError):
		return "", refusal.Settingf("encoding", "not %s text; name another encoding, or save it as .xlsx or as CSV UTF-8", encoding)
	}
	return lineEnds.Replace(string(text)), nil
}

func readList(text string, o Options) (*Table, error) {
	b, number := builder{Options: o}, 0
	for line := range strings.Lines(text) {
		number++
		if err := b.add(Row{number, []Cell{{Text: line}}}); err != nil {
			return nil, err
		}
	}
	return b.table()
}
