package runner

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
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
	Field           string
	Encoding, Sheet string
}

// columnFinder matches a table's header to a tool's fields.
type columnFinder struct {
	// fields are named by their dotted paths. A tool that declares none takes every column.
	fields []script.Field
}

func newColumnFinder(tool *script.Tool) columnFinder {
	var finder columnFinder
	var add func(prefix string, fields []script.Field)
	add = func(prefix string, fields []script.Field) {
		for _, f := range fields {
			f.Name = prefix + f.Name
			finder.fields = append(finder.fields, f)
			add(f.Name+".", f.Fields)
		}
	}
	add("", tool.Fields())
	return finder
}

// find returns the fields that a header's cell may mean. A name wins over a title.
func (c columnFinder) find(cell string) (found []string) {
	if cell = strings.TrimSpace(cell); cell == "" {
		return nil
	} else if len(c.fields) == 0 {
		return []string{cell}
	}
	for _, matches := range []func(script.Field) bool{
		func(f script.Field) bool { return f.Name == cell },
		func(f script.Field) bool { return strings.EqualFold(f.Name, cell) },
		func(f script.Field) bool { return strings.EqualFold(strings.TrimSpace(f.Title), cell) },
		func(f script.Field) bool { return strings.EqualFold(f.Name, separators.Replace(cell)) },
	} {
		for _, f := range c.fields {
			if matches(f) {
				found = append(found, f.Name)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// separators lets "Product ID" mean productId.
var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

func (c columnFinder) names() (names []string) {
	for _, f := range c.fields {
		names = append(names, f.Name)
	}
	return names
}

func (c columnFinder) read(file File) (*sheet.Table, []string, error) {
	if file.Field != "" && len(c.find(file.Field)) == 0 {
		return nil, nil, refusal.Errorf("the tool has no field %q: choose from %s", file.Field, strings.Join(c.names(), ", "))
	}
	isField := func(cell string) bool {
		found := c.find(cell)
		return len(found) > 0 && (file.Field == "" || slices.Equal(found, c.find(file.Field)))
	}
	table, err := sheet.Read(file.Content, sheet.Options{
		Name: file.Name, Encoding: file.Encoding, Sheet: file.Sheet, Field: file.Field,
		Fields: c.names(), IsField: isField,
	})
	if err != nil {
		return nil, nil, refusal.Mark(err)
	}
	fields := make([]string, len(table.Header))
	for i, cell := range table.Header {
		found := c.find(cell)
		if len(found) > 1 {
			return nil, nil, refusal.Errorf("the column %q could be %s: give it the field's exact name", cell, strings.Join(found, " or "))
		} else if len(found) == 0 {
			continue
		}
		if earlier := slices.Index(fields, found[0]); earlier >= 0 {
			return nil, nil, refusal.Errorf("the columns %q and %q are both the field %s: rename the one that is not input", table.Header[earlier], cell, found[0])
		}
		fields[i] = found[0]
	}
	return table, fields, nil
}

// shortened is how Excel saves a long number in CSV, without its last digits.
var shortened = regexp.MustCompile(`^\d\.\d+E\+(1[1-9]|[2-9]\d)$`)

// rowTask makes a row's task. A blank cell leaves its field to the common input, the preset or the default.
func rowTask(program *scripts.Program, plan store.Plan, row sheet.Row) (*PendingTask, error) {
	tool, err := program.Tool(plan.Tool)
	if err != nil {
		return nil, err
	}
	params := plan.Params
	for i, field := range plan.Fields {
		cell := row.Cells[i]
		text := strings.TrimSpace(cell.Text)
		if field == "" || text == "" || (cell.Kind == sheet.JSON && text == "null") {
			continue
		}
		if cell.Kind == sheet.Text && shortened.MatchString(text) {
			return nil, refusal.Errorf("%s is %s: Excel has dropped this number's last digits. Use the original .xlsx, or format the column as text and enter it again", field, text)
		}
		if params.Input, err = tool.Assign(params.Input, field, text); err != nil {
			return nil, err
		}
	}
	return newTask(Request{Program: program, Params: params, Source: task.Batch})
}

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
	const listed = 100
	if e.Count++; e.Count <= listed {
		e.First = append(e.First, BadRow{row, err.Error()})
	}
}

// namesSecret reports whether a column that is only copied to the export may hold secrets.
func namesSecret(header []string) bool { return slices.ContainsFunc(header, redact.IsSecretName) }

// Preview is what a file would run.
type Preview struct {
	Header []string `json:"header"`
	// Fields holds each column's field, or "".
	Fields []string `json:"fields"`
	Total  int      `json:"total"`
	// Inputs are those of the first rows, masked.
	Inputs []json.RawMessage `json:"inputs"`
}
