package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// File is a batch's input.
type File struct {
	Content io.Reader
	Name    string
	// Field, if set, makes the file a list of that field's values, one a line.
	Field string
	// Encoding, if empty, is that of the [Settings].
	Encoding, Sheet string
	HiddenRows      sheet.HiddenRows
	// Typed marks lines that came as text and not as a file, to which no encoding applies.
	Typed bool
	// ProfileColumn is the heading of the column that names each row's profile, or [NoProfileColumn].
	ProfileColumn string
	// From, if it names a task, takes the place of Content.
	From TaskList
}

// Reading says what a batch took from its file, and what it left.
type Reading struct {
	Sheet         string   `json:"sheet,omitempty" doc:"The workbook's sheet that was read."`
	UnusedColumns []string `json:"unusedColumns,omitempty" doc:"The columns that give no field, and are only copied to the export."`
	SkippedRows   []int    `json:"skippedRows,omitempty" doc:"The rows below the header that hold only headings or hints."`
	HiddenRows    int      `json:"hiddenRows,omitempty" doc:"How many hidden rows were skipped."`
	ProfileColumn string   `json:"profileColumn,omitempty" doc:"The column that names each row's profile."`
}

// ListSkipped gives the first of the skipped rows' numbers, as "2, 3".
func (r Reading) ListSkipped() string {
	const listed = 20
	var numbers []string
	for _, row := range r.SkippedRows[:min(len(r.SkippedRows), listed)] {
		numbers = append(numbers, strconv.Itoa(row))
	}
	if len(r.SkippedRows) > listed {
		numbers = append(numbers, "…")
	}
	return strings.Join(numbers, ", ")
}

func readingOf(table *sheet.Table) Reading {
	reading := Reading{Sheet: table.Sheet, SkippedRows: table.SkippedRows, HiddenRows: table.HiddenRows}
	for i, field := range table.Fields {
		if field == "" {
			reading.UnusedColumns = append(reading.UnusedColumns, table.Header[i])
		}
	}
	return reading
}

func (r *Runner) readTable(s *script.Script, tool *script.Tool, file File) (*sheet.Table, error) {
	if !file.Typed {
		file.Encoding = cmp.Or(file.Encoding, r.config.Encoding)
	}
	return sheet.Read(file.Content, sheet.Options{
		Name: file.Name, Encoding: file.Encoding, Sheet: file.Sheet, HiddenRows: file.HiddenRows,
		Field: file.Field, Fields: columnFields(s, "", tool.Fields()),
	})
}

// columnFields lists the fields at every depth, by their dotted paths.
func columnFields(s *script.Script, prefix string, fields []script.Field) (all []sheet.Field) {
	for _, f := range fields {
		all = append(all, sheet.Field{Name: prefix + f.Name, Title: f.Title, OtherTitles: s.Translations(f.Title), Description: f.Description, Type: f.Type})
		all = append(all, columnFields(s, prefix+f.Name+".", f.Fields)...)
	}
	return all
}

// shortened is how Excel saves a long number in CSV, without its last digits.
var shortened = regexp.MustCompile(`^-?\d([.,]\d+)?[Ee]\+0?(1[1-9]|[2-9]\d)$`)

// rowTask makes a row's task.
func rowTask(program *scripts.Program, plan store.Plan, row sheet.Row) (*PendingTask, error) {
	req, err := rowRequest(program, plan, row)
	if err != nil {
		return nil, err
	}
	pending, err := newTask(req)
	return pending, withHeadings(err, plan)
}

// rowRequest puts a row's cells into the common input. A blank cell leaves its field to that input, the preset or the default.
func rowRequest(program *scripts.Program, plan store.Plan, row sheet.Row) (Request, error) {
	tool, err := program.Tool(plan.Tool)
	if err != nil {
		return Request{}, err
	}
	cells := make([]script.Assignment, 0, len(plan.Fields))
	for i, field := range plan.Fields {
		cell := row.Cells[i]
		text := strings.TrimSpace(cell.Text)
		if field == "" || text == "" || (cell.Kind == sheet.JSON && text == "null") {
			continue
		}
		if cell.Kind == sheet.Text && strings.Contains(text, "+") && shortened.MatchString(text) {
			return Request{}, refusal.Errorf("%s is %s: Excel has dropped this number's last digits. Use the original .xlsx, or format the column as text and enter it again", plan.Header[i], text)
		}
		cells = append(cells, script.Assignment{Path: field, Text: text})
	}
	req := Request{Program: program, Params: plan.Params, Source: task.Batch}
	req.Profile = cmp.Or(plan.ProfileOf(row), req.Profile)
	if today, found := plan.Todays[req.Profile]; found {
		req.Today = today
	}
	req.Input, err = tool.AssignAll(req.Input, cells...)
	return req, withHeadings(err, plan)
}

// withHeadings makes an error about the input name each field as the file does.
func withHeadings(err error, plan store.Plan) error {
	invalid, ok := errors.AsType[*script.Error](err)
	if !ok || len(invalid.Fields) == 0 {
		return err
	}
	reworded := *invalid
	reworded.Fields = slices.Clone(invalid.Fields)
	for i, mistake := range invalid.Fields {
		column := slices.Index(plan.Fields, mistake.Field)
		if column < 0 { // it may be an item of a column's list
			column = slices.IndexFunc(plan.Fields, func(field string) bool { return field != "" && strings.HasPrefix(mistake.Field, field+".") })
		}
		if column < 0 || mistake.Field == "" {
			continue
		}
		if complaint, ok := strings.CutPrefix(mistake.Message, plan.Fields[column]); ok {
			reworded.Fields[i].Message = strings.Join(strings.Fields(plan.Header[column]), " ") + complaint
			reworded.Message = strings.Replace(reworded.Message, mistake.Message, reworded.Fields[i].Message, 1)
		}
	}
	return &reworded
}

const listedBadRows = 100

// BadRows lists the rows that keep a batch from starting.
type BadRows struct {
	Count int
	// First holds the first of them.
	First []BadRow
}

// BadRow is a row, by its number in the file, and what is wrong with it.
type BadRow struct {
	Row     int    `json:"row"`
	Message string `json:"message"`
}

func (e *BadRows) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "nothing was run, since %d of the rows cannot be. Fix or remove them:", e.Count)
	for _, row := range e.First {
		fmt.Fprintf(&b, "\n  row %d: %s", row.Row, row.Message)
	}
	if more := e.Count - len(e.First); more > 0 {
		fmt.Fprintf(&b, "\n  and %d more", more)
	}
	return b.String()
}

// Unwrap gives the mark of a refusal.
func (e *BadRows) Unwrap() error { return refusal.New(e.Error()) }

func (e *BadRows) add(row int, err error) {
	if e.Count++; e.Count <= listedBadRows {
		e.First = append(e.First, BadRow{row, err.Error()})
	}
}

// namesSecret reports whether a column that is only copied to the export may hold secrets.
func namesSecret(header []string) bool { return slices.ContainsFunc(header, redact.IsSecretName) }

// Preview is what a file would run.
type Preview struct {
	Reading
	Header []string `json:"header"`
	// Fields holds each column's field, or "".
	Fields []string `json:"fields"`
	Total  int      `json:"total"`
	// Inputs are those of the first rows, masked.
	Inputs []json.RawMessage `json:"inputs"`
	// StandingInput is the first of them with its relative dates as they were typed.
	StandingInput json.RawMessage `json:"-"`
}
