package runner

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// secretColumns lists the columns whose heading is a secret's name, or whose field is or holds a secret.
func secretColumns(made recipe) (columns []int) {
	paths := slices.Clone(made.plan.Marked)
	for _, tool := range made.program.Tools {
		if tool.Name == made.plan.Tool {
			paths = append(paths, secretPaths("", tool.Fields())...)
		}
	}
	for i, field := range made.plan.Fields {
		overlaps := func(path string) bool {
			return strings.HasPrefix(path+".", field+".") || strings.HasPrefix(field, path+".")
		}
		if redact.IsSecretName(made.plan.Header[i]) || (field != "" && slices.ContainsFunc(paths, overlaps)) {
			columns = append(columns, i)
		}
	}
	return columns
}

func secretPaths(prefix string, fields []script.Field) (paths []string) {
	for _, f := range fields {
		if f.Secret || (f.Item != nil && (f.Item.Secret || len(secretPaths("", f.Item.Fields)) > 0)) {
			paths = append(paths, prefix+f.Name)
		}
		paths = append(paths, secretPaths(prefix+f.Name+".", f.Fields)...)
	}
	return paths
}

// maskSecrets changes rows that are to be shown or exported.
func maskSecrets(made recipe, rows []store.Row) {
	columns := secretColumns(made)
	for _, row := range rows {
		for i, cell := range row.Cells {
			switch {
			case cell.Text == "":
			case slices.Contains(columns, i):
				row.Cells[i] = sheet.Cell{Text: redact.Mask}
			case strings.HasPrefix(cell.Text, "{") && holdsSecretName(cell.Text):
				row.Cells[i] = sheet.Cell{Text: redact.Mask}
			}
		}
	}
}

// holdsSecretName is for an object in a cell, whose keys no schema need declare.
func holdsSecretName(object string) bool {
	if !json.Valid([]byte(object)) {
		return false
	}
	return strings.Count(string(script.MaskSecrets([]byte(object), nil)), redact.Mask) > strings.Count(object, redact.Mask)
}

// refuseMaskedCells keeps an export that is run again from sending the mask as a password.
func refuseMaskedCells(made recipe, rows []sheet.Row) error {
	for _, i := range secretColumns(made) {
		for _, row := range rows {
			if made.plan.Fields[i] != "" && row.Cells[i].Text == redact.Mask {
				return refusal.Errorf("row %d has *** under %q, where an export has masked a secret: enter it again, or delete the column and give the value for all rows", row.Number, made.plan.Header[i])
			}
		}
	}
	return nil
}
