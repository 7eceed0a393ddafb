package script

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/script/internal/jsontree"
	"github.com/feedwright/feedwright/script/internal/schema"
)

// MaxInputFilesSize limits the files of one task's input, together.
const MaxInputFilesSize = 64 << 20

// A FileValue is a string of the input that has format "file". Whoever runs the [Call] supplies the file.
type FileValue struct {
	// Path leads from the input to the value: the names of fields, and the indexes of items in decimal.
	Path []string
	// Text is the value as the user gave it, such as a path.
	Text string
}

// Field returns the value's dotted path.
func (v FileValue) Field() string { return strings.Join(v.Path, ".") }

// Name returns the last element of the text, be it a Windows path or another.
func (v FileValue) Name() string {
	text := strings.Trim(v.Text, `"`) // as Windows copies a path
	return text[strings.LastIndexAny(text, `/\`)+1:]
}

// IsFile reports whether the field takes a file.
func (f Field) IsFile() bool { return f.Format == schema.FormatFile }

// HasFiles reports whether the field, or any part of it, takes a file.
func (f Field) HasFiles() bool {
	return f.IsFile() || f.Item != nil && f.Item.HasFiles() || slices.ContainsFunc(f.Fields, Field.HasFiles)
}

// HasFiles reports whether any of the tool's fields takes a file.
func (t *Tool) HasFiles() bool { return slices.ContainsFunc(t.Fields(), Field.HasFiles) }

// Files lists the files that a JSON object of input names.
func (t *Tool) Files(input json.RawMessage) []FileValue {
	values, err := parseObject("the input", input)
	if err != nil {
		return nil
	}
	return t.fileValues(values)
}

func (t *Tool) fileValues(input *jsontree.Value) (found []FileValue) {
	if !bytes.Contains(t.InputSchema, []byte(`"`+schema.FormatFile+`"`)) {
		return nil
	}
	var walk func(value *jsontree.Value, shape schema.Shape, path []string)
	walk = func(value *jsontree.Value, shape schema.Shape, path []string) {
		if value.Kind() == jsontree.String && shape.IsFile() {
			found = append(found, FileValue{slices.Clone(path), value.Text()})
		}
		for name, member := range value.Members() {
			walk(member, shape.Member(name), append(path, name))
		}
		for i, item := range value.Items() {
			walk(item, shape.Item(i), append(path, strconv.Itoa(i)))
		}
	}
	walk(input, t.input.Root(), nil)
	return found
}

// checkFiles lets only the user's own input name a file. A script writes its defaults and, through
// its templates, proposes a preset's values: it could otherwise choose what is read from the disk.
func checkFiles(typed, filled []FileValue) error {
	isTyped := make(map[string]bool, len(typed))
	key := func(v FileValue) string { return strings.Join(v.Path, "\x00") + "\x00" + v.Text }
	for _, value := range typed {
		if value.Name() == "" {
			return invalidField(value.Field(), "format", "names no file: give one, or leave the field out")
		}
		isTyped[key(value)] = true
	}
	for _, value := range filled {
		if value.Text != "" && !isTyped[key(value)] {
			return invalidField(value.Field(), "format", "takes a file, which neither a preset nor a default can give: give the file with the input")
		}
	}
	return nil
}
