package changes

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// comparison gathers the changes between decoded values.
type comparison struct {
	Rules
	found []Change
}

// Ignores reports whether the field with this dotted path is left out of comparisons.
func (r Rules) Ignores(path string) bool {
	return slices.ContainsFunc(r.Ignore, func(field string) bool { return strings.HasSuffix("."+path, "."+field) })
}

func (r Rules) dropIgnored(path string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			r.dropIgnored(path, item)
		}
	case map[string]any:
		for name, member := range value {
			inner := path + "." + name
			if name != r.Key && r.Ignores(inner) {
				delete(value, name)
				continue
			}
			r.dropIgnored(inner, member)
		}
	}
}

func (c *comparison) values(key, field string, before, after any) {
	oldObject, wasObject := before.(map[string]any)
	object, isObject := after.(map[string]any)
	if wasObject && isObject {
		names := slices.AppendSeq(slices.Collect(maps.Keys(oldObject)), maps.Keys(object))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			c.values(key, join(field, ".", name), oldObject[name], object[name])
		}
		return
	}
	oldList, wasList := before.([]any)
	list, isList := after.([]any)
	if wasList && isList && (field == "" || slices.ContainsFunc(oldList, isRecord) || slices.ContainsFunc(list, isRecord)) {
		c.lists(key, field, oldList, list)
		return
	}
	if !reflect.DeepEqual(before, after) {
		c.found = append(c.found, Change{Kind: Changed, Key: key, Field: field, Before: encode(before), After: encode(after)})
	}
}

// lists pairs equal records first, so that a new order is no change even where a key repeats.
func (c *comparison) lists(key, field string, before, after []any) {
	before, after = pair(before, after, func(item any) string { return string(encode(item)) }, func(_, _ any) {})
	before, after = pair(before, after, c.keyOf, func(old, item any) { c.values(join(key, " / ", c.keyOf(item)), "", old, item) })
	describe := func(kind Kind, item any) Change {
		if own := c.keyOf(item); own != "" {
			return Change{Kind: kind, Key: join(key, " / ", own)}
		}
		return Change{Kind: kind, Key: key, Field: field}
	}
	for _, item := range after {
		change := describe(Added, item)
		change.After = encode(item)
		c.found = append(c.found, change)
	}
	for _, item := range before {
		change := describe(Removed, item)
		change.Before = encode(item)
		c.found = append(c.found, change)
	}
}

// pair calls paired for the items that share an id other than "", and returns the rest in their order.
func pair(before, after []any, id func(any) string, paired func(old, item any)) (gone, added []any) {
	waiting := make(map[string][]int, len(before))
	for i, old := range before {
		own := id(old)
		waiting[own] = append(waiting[own], i)
	}
	delete(waiting, "")
	taken := make([]bool, len(before))
	for _, item := range after {
		own := id(item)
		places := waiting[own]
		if len(places) == 0 {
			added = append(added, item)
			continue
		}
		taken[places[0]], waiting[own] = true, places[1:]
		paired(before[places[0]], item)
	}
	for i, old := range before {
		if !taken[i] {
			gone = append(gone, old)
		}
	}
	return gone, added
}

// keyOf returns "" for an item without the key. The key is a field's name, or else a dotted path.
func (r Rules) keyOf(item any) string {
	record, _ := item.(map[string]any)
	value, found := record[r.Key]
	if !found {
		value = item
		for name := range strings.SplitSeq(r.Key, ".") {
			record, _ = value.(map[string]any)
			value = record[name]
		}
	}
	if r.Key == "" || value == nil {
		return ""
	}
	if text, ok := value.(string); ok {
		return text
	}
	return string(encode(value))
}

func isRecord(item any) bool {
	_, ok := item.(map[string]any)
	return ok
}

func encode(value any) json.RawMessage {
	encoded, _ := plainjson.Marshal(value) // it was decoded from JSON
	return encoded
}

func join(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
