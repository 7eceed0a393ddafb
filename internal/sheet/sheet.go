// Package sheet reads users' tables and writes them back with results beside each row.
package sheet

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Limits of a batch's file.
const (
	MaxRows = 100_000
	MaxSize = 100 << 20 // bytes, unpacked
)

// Kind is what a cell held in the user's file, so that an export can give it back as that.
// It is one byte, because a table may have millions of cells.
type Kind uint8

// The kinds of cell. In CSV and plain text, every cell is Text.
const (
	Text Kind = iota
	Number
	Boolean
	// Date is written as 2006-01-02, with the time after a space if it has one.
	Date
	// JSON is an array, an object or null, from a JSON file.
	JSON

	// These kinds cannot give a field its value. They exist only while a workbook is read.
	errorValue
	unsavedFormula
	roundedNumber
)

var kindNames = []string{Text: "", Number: "number", Boolean: "boolean", Date: "date", JSON: "json"}

func (k Kind) String() string { return kindNames[k] }

// MarshalText gives the name by which a kind is stored.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a stored kind.
func (k *Kind) UnmarshalText(name []byte) error {
	i := slices.Index(kindNames, string(name))
	if i < 0 {
		return fmt.Errorf("unknown kind of cell %q", name)
	}
	*k = Kind(i)
	return nil
}

// Cell is one value. Cells are stored, so their JSON is a format.
type Cell struct {
	// Text has every digit of a number, and the leading zeros that its format shows.
	Text string `json:"t,omitempty"`
	Kind Kind   `json:"k,omitempty"`
}

// Row has as many cells as its table's header.
type Row struct {
	// Number is the row's number in the file, as a spreadsheet shows it.
	Number int
	Cells  []Cell
}

// Table is a file without its title and empty rows.
type Table struct {
	// Sheet names the workbook's sheet that was read. It is empty for any other file.
	Sheet  string
	Header []string
	// Fields holds the name of each column's field, or "".
	Fields []string
	Rows   []Row
	// SkippedRows are the numbers of the rows below the header that hold only headings or hints.
	SkippedRows []int
	// HiddenRows counts the rows that were skipped because they are hidden.
	HiddenRows int
}

// Field is an input that a column may give.
type Field struct {
	// Name is a dotted path. Type is JSON Schema's name for it, if it has only one.
	Name, Title, Description, Type string
	// OtherTitles are the title in other languages.
	OtherTitles []string
}

func (f *Field) titles() []string { return append([]string{f.Title}, f.OtherTitles...) }

// HiddenRows says what becomes of the rows that a workbook hides. If it is empty, they are refused.
type HiddenRows string

// The choices for hidden rows.
const (
	SkipHidden HiddenRows = "skip"
	RunHidden  HiddenRows = "run"
)

// Options say how to read a file.
type Options struct {
	// Name is the file's name.
	Name string
	// Encoding, if empty, is UTF-8. A byte-order mark wins over it.
	Encoding string
	// Sheet names a workbook's sheet. Default: the only visible one that has a header and rows.
	Sheet      string
	HiddenRows HiddenRows
	// Field, if set, makes the file a list of that field's values, one a line.
	Field string
	// Fields are those that a heading may name. If there are none, every heading is a field.
	Fields []Field
}

// Format is a kind of file to export.
type Format string

// The formats.
const (
	XLSX      Format = "xlsx"
	CSV       Format = "csv"
	JSONLines Format = "jsonl"
)

// Record is a row with its task's result.
type Record struct {
	Row
	// Status is "pending" for a row that has not run.
	Status, Message  string
	ErrorCode, Error string
	TaskID           string
	Data             json.RawMessage
	Warnings         []string
	// Links are URLs, and Files are names.
	Links, Files []string
}
