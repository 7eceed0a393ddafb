package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
)

// TaskList names a list in a task's result, whose items are to be a batch's rows.
type TaskList struct {
	TaskID string
	// Path is the list's place in the data, such as "shop.orders". It may be empty if there is only one.
	Path string
	// Key is the key of each record that fills [File.Field].
	Key string
}

// ListPaths gives the places of the lists in a task's data that can be a batch's rows.
// Lists of plain values count only where there is no list of records.
func ListPaths(data json.RawMessage) []string { return likelyPaths(listsIn(data)) }

func likelyPaths(lists map[string]gjson.Result) []string {
	paths := slices.Sorted(maps.Keys(lists))
	isPlain := func(path string) bool { return !lists[path].Get("0").IsObject() }
	if records := slices.DeleteFunc(slices.Clone(paths), isPlain); len(records) > 0 {
		return records
	}
	return paths
}

// listsIn finds the lists that have items, by their paths. The data itself is "data".
func listsIn(data json.RawMessage) map[string]gjson.Result {
	const deepest = 8
	lists := map[string]gjson.Result{}
	var visit func(path []string, value gjson.Result)
	visit = func(path []string, value gjson.Result) {
		if value.IsArray() && value.Get("0").Exists() {
			lists[strings.Join(path[min(len(path)-1, 1):], ".")] = value
		}
		if value.IsObject() && len(path) <= deepest {
			for key, inner := range value.ForEach {
				visit(append(path, key.Str), inner)
			}
		}
	}
	visit([]string{"data"}, gjson.ParseBytes(data))
	return lists
}

// fileFromTask turns a task's list into a JSON file, which is then read as any other.
func (r *Runner) fileFromTask(ctx context.Context, file File) (File, error) {
	report, err := r.store.Report(ctx, file.From.TaskID)
	if err != nil {
		return file, err
	}
	if report.Status != task.Succeeded {
		return file, refusal.Errorf("task %s has not succeeded, so it has no list to run: choose one that has", report.TaskID)
	}
	list, err := file.From.find(report.Data)
	if err != nil {
		return file, err
	}
	content, err := file.From.records(list, file.Field)
	return File{Name: report.Script, Content: bytes.NewReader(content), Typed: true, ProfileColumn: file.ProfileColumn}, err
}

func (l TaskList) find(data json.RawMessage) (gjson.Result, error) {
	lists := listsIn(data)
	paths := likelyPaths(lists)
	if len(paths) == 0 {
		return gjson.Result{}, refusal.Errorf("the data of task %s has no list with items: choose a task that returned one", l.TaskID)
	}
	if l.Path == "" && len(paths) == 1 {
		return lists[paths[0]], nil
	}
	list, found := lists[l.Path]
	if !found {
		return list, refusal.Settingf("from-list", "choose one of the task's lists: %s", strings.Join(paths[:min(len(paths), 20)], ", "))
	}
	return list, nil
}

// records gives the list as JSON Lines. If field is set, each plain value, or each record's Key, takes that name.
func (l TaskList) records(list gjson.Result, field string) ([]byte, error) {
	hasRecords := list.Get("0").IsObject()
	switch {
	case field == "" && (!hasRecords || l.Key != ""):
		return nil, refusal.Settingf("field", "choose the field that the list's values fill")
	case field != "" && hasRecords && l.Key == "":
		return nil, refusal.Settingf("from-key", "choose the key of each record that fills the field %s", field)
	}
	name, _ := json.Marshal(field) // every string can be encoded
	var lines bytes.Buffer
	number := 0
	for _, item := range list.ForEach {
		number++
		record := item.Raw
		if !hasRecords {
			record = "{" + string(name) + ":" + item.Raw + "}"
		} else if field != "" {
			var found bool
			if record, found = renameKey(item, l.Key, string(name)); !found {
				return nil, refusal.Settingf("from-key", "record %d has no key %q: choose one that every record has", number, l.Key)
			}
		}
		if err := json.Compact(&lines, []byte(record)); err != nil {
			return nil, err
		}
		lines.WriteByte('\n')
	}
	return lines.Bytes(), nil
}

func renameKey(record gjson.Result, old, quotedName string) (renamed string, found bool) {
	var members []string
	for key, value := range record.ForEach {
		if key.Str == old {
			key.Raw, found = quotedName, true
		}
		members = append(members, key.Raw+":"+value.Raw)
	}
	return "{" + strings.Join(members, ",") + "}", found
}
