package cookiefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf16"

	"github.com/feedwright/feedwright/profiles"
)

// storageQuota is how many UTF-16 units of local storage Chrome allows an origin, and as many of session storage.
const storageQuota = 5 << 20

type jsonOrigin struct {
	Origin       string            `json:"origin"`
	LocalStorage []jsonItem        `json:"localStorage"`
	IndexedDB    []json.RawMessage `json:"indexedDB,omitempty"`
	// SessionStorage is our own addition, which Playwright ignores.
	SessionStorage []jsonItem `json:"sessionStorage,omitempty"`
}

type jsonItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Origins lists, in order, the origins of which state has any kind of storage.
func Origins(state profiles.State) []string {
	origins := slices.Concat(slices.Collect(maps.Keys(state.Storage)), slices.Collect(maps.Keys(state.Databases)), slices.Collect(maps.Keys(state.Session)))
	slices.Sort(origins)
	return slices.Compact(origins)
}

// parseOrigins refuses what Chrome would, since every task of the profile would then fail.
func parseOrigins(origins []jsonOrigin, state *profiles.State) error {
	if len(origins) > maxOrigins {
		return fmt.Errorf("it has the storage of more than the limit of %d origins", maxOrigins)
	}
	for i, o := range origins {
		if len(o.LocalStorage)+len(o.IndexedDB)+len(o.SessionStorage) == 0 {
			continue
		}
		u, ok := parseAddress(o.Origin)
		if !ok {
			return fmt.Errorf("origin %d is no web address: write one such as https://shop.example", i+1)
		}
		if max(units(o.LocalStorage), units(o.SessionStorage)) > storageQuota {
			return fmt.Errorf("origin %d has more local or session storage than Chrome's limit of %d characters", i+1, storageQuota)
		}
		origin := u.Scheme() + "://" + u.Host()
		for _, item := range o.LocalStorage {
			put(&state.Storage, origin, item.Name, item.Value)
		}
		for _, item := range o.SessionStorage {
			put(&state.Session, origin, item.Name, item.Value)
		}
		for j, raw := range o.IndexedDB {
			name, database, ok := parseDatabase(raw)
			if !ok {
				return fmt.Errorf(`database %d of origin %d needs a "name", a "version" from 1 and a list of "stores", each with a "name": export the file again`, j+1, i+1)
			}
			put(&state.Databases, origin, name, database)
		}
	}
	return nil
}

// parseDatabase checks a database's outline. Only a browser can say whether it takes the records.
func parseDatabase(raw json.RawMessage) (name string, compact json.RawMessage, ok bool) {
	var outline struct {
		Name    *string `json:"name"`
		Version uint64  `json:"version"`
		Stores  []struct {
			Name    *string    `json:"name"`
			Records []struct{} `json:"records"`
		} `json:"stores"`
	}
	if json.Unmarshal(raw, &outline) != nil || outline.Name == nil || outline.Version == 0 || outline.Stores == nil {
		return "", nil, false
	}
	for _, store := range outline.Stores {
		if store.Name == nil {
			return "", nil, false
		}
	}
	var b bytes.Buffer
	err := json.Compact(&b, raw)
	return *outline.Name, b.Bytes(), err == nil
}

func units(items []jsonItem) (size int) {
	for _, item := range items {
		size += len(utf16.Encode([]rune(item.Name + item.Value)))
	}
	return size
}

func put[V any](storage *map[string]map[string]V, origin, key string, value V) {
	if *storage == nil {
		*storage = map[string]map[string]V{}
	}
	if (*storage)[origin] == nil {
		(*storage)[origin] = map[string]V{}
	}
	(*storage)[origin][key] = value
}

func writeOrigins(state profiles.State) []jsonOrigin {
	origins := []jsonOrigin{}
	for _, origin := range Origins(state) {
		o := jsonOrigin{Origin: origin, LocalStorage: writeItems(state.Storage[origin]), SessionStorage: writeItems(state.Session[origin])}
		for _, name := range slices.Sorted(maps.Keys(state.Databases[origin])) {
			o.IndexedDB = append(o.IndexedDB, state.Databases[origin][name])
		}
		origins = append(origins, o)
	}
	return origins
}

func writeItems(storage map[string]string) []jsonItem {
	items := []jsonItem{}
	for _, key := range slices.Sorted(maps.Keys(storage)) {
		items = append(items, jsonItem{key, storage[key]})
	}
	return items
}
