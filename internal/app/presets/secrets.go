package presets

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// marksOf lists the paths that a change marks as secret, in the values that it has led to.
func (c PresetChange) marksOf(values json.RawMessage) ([]string, error) {
	var fromForm script.Script
	switch form := c.Form.(type) {
	case *script.Template:
		fromForm.Templates = []*script.Template{form}
	case *script.Tool:
		fromForm.Tools = []*script.Tool{form}
	}
	for _, path := range c.Secret {
		if !Holds(values, path) {
			return nil, refusal.Settingf("secret", "the preset has no key %q to mark as secret", path)
		}
	}
	return append(script.SecretPaths(values, &fromForm), c.Secret...), nil
}

// Holds reports whether values has anything at a path of [script.WithSecrets].
func Holds(values json.RawMessage, path string) bool { return holds(gjson.ParseBytes(values), path) }

func holds(value gjson.Result, path string) bool {
	if value.Type != gjson.JSON {
		return false
	}
	for key, part := range value.ForEach {
		rest, below := strings.CutPrefix(path, key.Str+".")
		if value.IsArray() && holds(part, path) || value.IsObject() && (key.Str == path || below && holds(part, rest)) {
			return true
		}
	}
	return false
}

// Unmask puts back into given each secret of stored that is still as it was shown.
func Unmask(given, shown, stored json.RawMessage) (json.RawMessage, error) {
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
