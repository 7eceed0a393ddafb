package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

var (
	errTooLarge = refusal.Errorf("larger than the limit of %d MiB, unpacked; split it into smaller files", MaxSize>>20)
	errNotTable = refusal.New("not a table or text; save it as .xlsx or as CSV UTF-8")
	errMarkup   = refusal.New("an HTML or XML page, and not a workbook; open it in Excel and save it as .xlsx")

	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*["}]`)
	// markupStart finds the web pages and XML files that many sites export under the name .xls.
	markupStart = regexp.MustCompile(`^(?i)\s*(<(!doctype|!--|\?xml|html|head|meta|body|style|table|workbook)|MIME-Version:)`)
)

// request is a call of [Read].
type request struct {
	Options
	*headings
	// listField is the field that Options.Field names.
	listField *Field
}

// Read reads a list, CSV, TSV, xlsx or JSON, telling which by its content. A table has at least one row.
// Every error is a refusal, except one from r that is not the user's to fix.
func Read(r io.Reader, o Options) (*Table, error) {
	req, err := newRequest(o)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(o.Name, "the file")
	content, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, refusal.MarkPath(err))
	}
	table, err := parse(content, req)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

func newRequest(o Options) (*request, error) {
	if !slices.Contains([]HiddenRows{"", SkipHidden, RunHidden}, o.HiddenRows) {
		return nil, refusal.Settingf("hidden-rows", "the choice for hidden rows must be skip or run")
	}
	req := &request{Options: o, headings: newHeadings(o.Fields)}
	if o.Field == "" {
		return req, nil
	}
	found := req.match(o.Field)
	if len(found.fields) != 1 {
		return nil, refusal.Errorf("the tool has no field %q: choose from %s", o.Field, req.names())
	}
	req.listField = found.fields[0]
	return req, nil
}

func parse(content []byte, o *request) (*Table, error) {
	switch {
	case len(content) > MaxSize:
		return nil, errTooLarge
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return readWorkbook(content, o)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return nil, refusal.New("an old .xls workbook, or one with a password; save it as .xlsx without a password")
	case o.Sheet != "":
		return nil, refusal.Settingf("sheet", "not a workbook, so it has no sheet to choose")
	case markupStart.Match(bytes.TrimPrefix(content, []byte("\uFEFF"))):
		return nil, errMarkup // whatever its encoding
	}
	text, err := decode(content, o.Encoding)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(text) == "":
		return nil, refusal.New("the file is empty")
	case markupStart.MatchString(text):
		return nil, errMarkup
	case o.Field != "":
		return readList(text, o)
	case jsonStart.MatchString(text):
		return readJSON(text, o)
	}
	table, err := readDelimited(text, o)
	if errors.Is(err, errNoHeader) && strings.Contains(text, "\n{\"") {
		return readJSON(text, o) // which names the line above the objects, such as a comment
	}
	return table, err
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
	var decoded strings.Builder
	decoded.Grow(len(content))
	_, err := io.Copy(&decoded, io.LimitReader(transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(decoder)), MaxSize+1))
	text := decoded.String()
	switch {
	case len(text) > MaxSize:
		return "", errTooLarge
	case strings.Contains(text, "\x00"):
		return "", refusal.Settingf("encoding", "%w (UTF-16 without a byte-order mark needs the encoding utf-16le)", errNotTable)
	case err != nil || !utf8.ValidString(text):
		return "", refusal.Settingf("encoding", "not UTF-8 text; name its encoding, such as gb18030 for Chinese Excel, or save it as .xlsx or as CSV UTF-8")
	case encoding != "" && strings.ContainsRune(text, utf8.RuneError):
		return "", refusal.Settingf("encoding", "not %s text; name another encoding, or save it as .xlsx or as CSV UTF-8", encoding)
	}
	return unifyLineEnds(text), nil
}

func unifyLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
