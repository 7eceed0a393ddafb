package presets

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// presetMask returns a function that hides what a task of any installed script would count as a secret.
func (m *Manager) presetMask(ctx context.Context) (func(json.RawMessage) json.RawMessage, error) {
	installed, err := m.store.Scripts(ctx)
	if err != nil {
		return nil, err
	}
	// A call finds secrets by its tool's schema and by its script's templates, so one script can stand for all.
	all := &script.Script{Tools: []*script.Tool{{}}}
	for _, s := range installed {
		p, err := m.scripts.ProgramOf(ctx, s)
		if err != nil {
			return nil, err
		}
		all.Tools, all.Templates = append(all.Tools, p.Tools...), append(all.Templates, p.Templates...)
	}
	return func(values json.RawMessage) json.RawMessage {
		var secrets, fields []string
		for _, tool := range all.Tools {
			call := script.Call{Script: all, Tool: tool, Variables: values}
			secrets, fields = append(secrets, call.Secrets()...), append(fields, call.SecretFields()...)
		}
		return redact.New(secrets...).WithFields(fields...).JSON(values)
	}, nil
}

// unmask puts back into given each secret of stored that is still as it was shown.
func unmask(given, shown, stored json.RawMessage) (json.RawMessage, error) {
	var u unmasker
	u.write("", gjson.ParseBytes(given), maskedValue{shown: gjson.ParseBytes(shown), stored: gjson.ParseBytes(stored)})
	return json.RawMessage(u.out.String()), u.err
}

// maskedValue is one value in its two forms, which have the same structure. key is its stored key, as JSON.
type maskedValue struct {
	shown, stored gjson.Result
	key           string
}

// parts returns an object's members or an array's items, and the key under which each was shown.
func (v maskedValue) parts() (parts []maskedValue, shownKeys []string) {
	if v.shown.Type != gjson.JSON {
		return nil, nil
	}
	for key, stored := range v.stored.ForEach {
		parts = append(parts, maskedValue{stored: stored, key: key.Raw})
	}
	for key, shown := range v.shown.ForEach {
		parts[len(shownKeys)].shown = shown
		shownKeys = append(shownKeys, key.Str)
	}
	return parts, shownKeys
}

type unmasker struct {
	out strings.Builder
	err error
}

func (u *unmasker) write(path string, given gjson.Result, was maskedValue) {
	switch {
	case given.IsObject():
		u.writeObject(path, given, was)
	case given.IsArray():
		u.writeArray(path, given.Array(), was)
	case given.Type == gjson.String && was.shown.Type == gjson.String && given.Str == was.shown.Str:
		u.out.WriteString(was.stored.Raw)
	case given.Str == redact.Mask, strings.Contains(given.Str, redact.Mask) && was.shown.Str != was.stored.Str:
		u.err = refusal.Errorf("%s holds the mask %s, and which secret that stands for cannot be told: give its real value", strings.TrimPrefix(path, "."), redact.Mask)
	default:
		u.out.WriteString(given.Raw)
	}
}

func (u *unmasker) writeObject(path string, given gjson.Result, was maskedValue) {
	members := map[string]maskedValue{}
	if was.shown.IsObject() {
		parts, keys := was.parts()
		for i, key := range keys {
			members[key] = parts[i]
		}
	}
	u.out.WriteByte('{')
	comma := ""
	for key, value := range given.ForEach {
		member, known := members[key.Str]
		if !known {
			member.key = key.Raw
		}
		u.out.WriteString(comma + member.key + ":")
		u.write(path+"."+key.Str, value, member)
		comma = ","
	}
	u.out.WriteByte('}')
}

// writeArray knows an item by its content. Its place counts only while the length is the same
// and the item that stood there has not moved, or one account would get another's secret.
func (u *unmasker) writeArray(path string, given []gjson.Result, was maskedValue) {
	items, _ := was.parts()
	places, kept := map[string][]int{}, map[string]bool{}
	for i, item := range items {
		places[contentOf(item.shown)] = append(places[contentOf(item.shown)], i)
	}
	for _, value := range given {
		kept[contentOf(value)] = true
	}
	u.out.WriteByte('[')
	for i, value := range given {
		var item maskedValue
		if same := places[contentOf(value)]; len(same) == 1 {
			item = items[same[0]]
		} else if len(given) == len(items) {
			if before := contentOf(items[i].shown); before == contentOf(value) || !kept[before] {
				item = items[i]
			}
		}
		if i > 0 {
			u.out.WriteByte(',')
		}
		u.write(path+"."+strconv.Itoa(i), value, item)
	}
	u.out.WriteByte(']')
}

// contentOf is the same for values that differ only in escapes and in the order of keys.
func contentOf(value gjson.Result) string {
	decoder := json.NewDecoder(strings.NewReader(value.Raw))
	decoder.UseNumber()
	var decoded any
	_ = decoder.Decode(&decoded) // it has been checked
	encoded, _ := json.Marshal(decoded)
	return string(encoded)
}
