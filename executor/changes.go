package executor

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/indexeddb"
	"github.com/chromedp/cdproto/storage"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// storageChanges says which origins' storage a profile's pages have changed, so that only that is copied.
type storageChanges struct {
	mu               sync.Mutex
	local, databases map[string]bool
	// session holds what a person's pages did to their session storage, in order.
	session []sessionEdit
}

// sessionEdit sets a key, removes it (no value), or removes all (no key either).
type sessionEdit struct {
	origin     string
	key, value *string
}

func mark(origins *map[string]bool, origin string) {
	if *origins == nil {
		*origins = map[string]bool{}
	}
	(*origins)[origin] = true
}

func (c *storageChanges) take() (local, databases map[string]bool, session []sessionEdit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	local, databases, session = c.local, c.databases, c.session
	c.local, c.databases, c.session = nil, nil, nil
	return local, databases, session
}

// putBack keeps what could not be saved for the next try.
func (c *storageChanges) putBack(local, databases map[string]bool, session []sessionEdit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for origin := range local {
		mark(&c.local, origin)
	}
	for origin := range databases {
		mark(&c.databases, origin)
	}
	c.session = append(session, c.session...)
}

func (t *tab) keepsLogin() bool { return t.kind.identity.login.store != nil && !t.kind.blank }

// trackDatabases must come before the origin's page runs.
func (t *tab) trackDatabases(origin string) {
	if _, tracked := t.tracked.LoadOrStore(origin, true); t.keepsLogin() && !tracked {
		devtools.Post(t.session, storage.TrackIndexedDBForStorageKey, storage.TrackIndexedDBForStorageKeyParams{StorageKey: origin + "/"})
	}
}

// noteDeletions looks for held databases that are gone, since Chrome may report a deletion only after the task has ended.
func (t *tab) noteDeletions(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, responsive)
	defer cancel()
	c := &t.kind.identity.changes
	for origin, databases := range t.kind.identity.heldDatabases() {
		if _, visited := t.tracked.Load(origin); !visited || len(databases) == 0 {
			continue
		}
		listed, err := devtools.Call(ctx, t.session, indexeddb.RequestDatabaseNames, indexeddb.RequestDatabaseNamesParams{StorageKey: origin + "/"})
		if err != nil {
			continue // the tab has left the origin, which gave the report time to come
		}
		for name := range databases {
			if !slices.Contains(listed.DatabaseNames, name) {
				c.mu.Lock()
				mark(&c.databases, origin)
				c.mu.Unlock()
			}
		}
	}
}

// noteStorage reports whether event is about storage.
func (t *tab) noteStorage(event devtools.Event) bool {
	if !strings.HasPrefix(event.Method, "DOMStorage.") && !strings.HasPrefix(event.Method, "Storage.") {
		return false
	}
	var change struct {
		StorageID  domstorage.StorageID `json:"storageId"`
		StorageKey string               `json:"storageKey"`
		Key        *string              `json:"key"`
		NewValue   *string              `json:"newValue"`
	}
	if event.DecodeInto(&change) != nil {
		return true
	}
	key := change.StorageKey + string(change.StorageID.StorageKey)
	origin, firstParty := strings.CutSuffix(key, "/") // the key of another site's frame goes on after the slash
	if !firstParty || !isWeb(origin) {
		return true
	}
	c := &t.kind.identity.changes
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case change.StorageKey != "":
		mark(&c.databases, origin)
	case change.StorageID.IsLocalStorage:
		mark(&c.local, origin)
	case t.kind.personal:
		c.session = append(c.session, sessionEdit{origin, change.Key, change.NewValue})
	}
	return true
}

func applySessionEdits(before map[string]map[string]string, edits []sessionEdit) map[string]map[string]string {
	if len(edits) == 0 {
		return before
	}
	after := map[string]map[string]string{}
	for origin, items := range before {
		after[origin] = maps.Clone(items)
	}
	for _, edit := range edits {
		if edit.key == nil || after[edit.origin] == nil {
			after[edit.origin] = map[string]string{}
		}
		if edit.value != nil {
			after[edit.origin][*edit.key] = *edit.value
		} else if edit.key != nil {
			delete(after[edit.origin], *edit.key)
		}
	}
	return after
}
