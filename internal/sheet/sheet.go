// Package sheet reads users' tables and writes them back with results beside each row.
package sheet

import "encoding/json"

// Limits of a batch's file.
const (
	MaxRows = 100_000
	MaxSize = 100 << 20 // bytes, unpacked
)

// Kind is what a cell held in the user's file, so that an export can give it back as that.
type Kind string

// The kinds of cell. In CSV and plain text, every cell is Text.
const (
	Text    Kind = ""
	Number  Kind = "number"
	Boolean Kind = "boolean"
	// Date is written as 2006-01-02, with the time after a space if it has one.
	Date Kind = "date"
	// JSON is an array, an object or null, from JSON Lines.
	JSON Kind = "json"
)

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
	Header []string
	Rows   []Row
}

// Options say how to read a file.
type Options struct {
	// Name is the file's name, for messages.
	Name string
	// Encoding, if empty, is UTF-8, or UTF-16 by its byte-order mark.
	Encoding string
	// Sheet names a workbook's sheet. Default: the first visible one that has a header.
	Sheet string
	// Field, if set, makes the file a list: one value a line, under this header.
	Field string
	// IsField says whether a cell names a field. The first row with such a cell is the header.
	IsField func(cell string) bool
	// Fields lists the fields' names, for the message about a missing header.
	Fields []string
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
