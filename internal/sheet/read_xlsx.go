package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

func readWorkbook(content []byte, o Options) (*Table, error) {
	if err := checkUnpackedSize(content); err != nil {
		return nil, err
	}
	// With both limits equal, nothing is unpacked to a temporary file.
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxSize, UnzipXMLSizeLimit: MaxSize})
	if err != nil {
		return nil, damaged(err)
	}
	defer file.Close()

	names := file.GetSheetList()
	if len(names) == 0 {
		return nil, errNotTable
	}
	if o.Sheet != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, o.Sheet) })
		if i < 0 {
			return nil, refusal.Settingf("sheet", "no sheet is named %q; choose one of %q", o.Sheet, names)
		}
		return readWorksheet(file, names[i], o)
	}
	for _, name := range names {
		if visible, err := file.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		if table, err := readWorksheet(file, name, o); !errors.Is(err, errNoHeader) {
			return table, err
		}
	}
	return nil, o.missingHeader()
}

// checkUnpackedSize names the limit, which excelize's own error does not let a caller tell from damage.
func checkUnpackedSize(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return damaged(err)
	}
	left := uint64(MaxSize)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return errTooLarge
		}
		left -= part.UncompressedSize64
	}
	return nil
}

func damaged(err error) error {
	return fmt.Errorf("not a readable workbook (%w); open it and save it again as .xlsx", err)
}

// readWorksheet streams the sheet twice: for the raw values, which are enough to find the header
// and to meet a limit, and then for each cell's kind.
func readWorksheet(file *excelize.File, name string, o Options) (*Table, error) {
	rows, err := rawRows(file, name, o)
	if err != nil {
		return nil, err
	}
	marks, err := readMarks(file, name, rows)
	if err != nil {
		return nil, damaged(err)
	}
	sheet, err := newWorksheet(file)
	if err != nil {
		return nil, damaged(err)
	}
	defer sheet.scratch.Close()
	b := builder{Options: o}
	for _, row := range rows {
		for i, raw := range row.Cells {
			cell, err := sheet.cell(i+1, row.Number, raw.Text, marks[row.Number][i], b.feedsField(i))
			if err != nil {
				return nil, err
			}
			row.Cells[i] = cell
		}
		if err := b.add(row); err != nil {
			return nil, err
		}
	}
	return b.table()
}

func rawRows(file *excelize.File, name string, o Options) ([]Row, error) {
	stream, err := file.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer stream.Close()
	var rows []Row
	trial, total := builder{Options: o}, 0
	for number := 1; stream.Next(); number++ {
		values, err := stream.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, damaged(err)
		}
		if total += len(values); total > maxCells {
			return nil, errTooManyCells
		}
		if len(values) == 0 {
			continue
		}
		row := Row{number, make([]Cell, len(values))}
		for i, value := range values {
			row.Cells[i].Text = value
		}
		if err := trial.add(row); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if err := stream.Error(); err != nil {
		return nil, damaged(err)
	}
	if trial.header == nil {
		return nil, o.missingHeader()
	}
	return rows, nil
}
