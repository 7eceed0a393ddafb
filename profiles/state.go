package profiles

import (
	"encoding/json"
	"maps"
	"slices"
	"time"
)

// Cookie is one browser cookie.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain begins with a dot if subdomains get the cookie too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds. Zero is a session cookie, which a profile keeps like any other.
	Expires  int64 `json:"expires,omitempty"`
	HTTPOnly bool  `json:"httpOnly,omitempty"`
	Secure   bool  `json:"secure,omitempty"`
	// SameSite is "Strict", "Lax", "None" or empty.
	SameSite string `json:"sameSite,omitempty"`
	// Partition is set for a partitioned cookie.
	Partition Partition `json:"partition,omitzero"`
}

// Partition is the context to which a partitioned cookie belongs.
type Partition struct {
	TopLevelSite string `json:"topLevelSite"`
	CrossSite    bool   `json:"crossSite,omitempty"`
}

// Expired reports whether a browser would have dropped the cookie by now.
func (c Cookie) Expired(now time.Time) bool {
	return c.Expires != 0 && c.Expires <= now.Unix()
}

// Slot returns the part of the cookie that identifies it: a cookie replaces the one in the same slot.
func (c Cookie) Slot() Cookie {
	return Cookie{Name: c.Name, Domain: c.Domain, Path: c.Path, Partition: c.Partition}
}

// State is what a browser remembers of a login. Treat it as read-only.
type State struct {
	Cookies []Cookie `json:"cookies,omitempty"`
	// Storage is local storage, by origin and key.
	Storage map[string]map[string]string `json:"storage,omitempty"`
	// Databases is IndexedDB, by origin and name. Each is in the form that Playwright's storageState gives it.
	Databases map[string]map[string]json.RawMessage `json:"databases,omitempty"`
	// Session is the session storage of a person's login, by origin and key. Each task's tab starts with it.
	Session map[string]map[string]string `json:"session,omitempty"`
}

// MaxOriginSize is how many bytes of local storage and IndexedDB a profile keeps for one origin.
const MaxOriginSize = 16 << 20

// Changes is the difference between two states. Saving changes rather than
// states keeps one browser from undoing what another did meanwhile.
type Changes struct {
	Set     []Cookie
	Removed []Cookie
	// Storage holds new values by origin and key; nil removes the key.
	Storage map[string]map[string]*string
	// Databases and Session do the same for their parts of a [State].
	Databases map[string]map[string]*json.RawMessage
	Session   map[string]map[string]*string
}

// Empty reports whether nothing changed.
func (c Changes) Empty() bool {
	return len(c.Set) == 0 && len(c.Removed) == 0 && len(c.Storage) == 0 && len(c.Databases) == 0 && len(c.Session) == 0
}

// Apply returns the state after changes, without expired cookies.
func (s State) Apply(changes Changes) State {
	replaced := bySlot(slices.Concat(changes.Set, changes.Removed))
	latest := bySlot(changes.Set)
	now := time.Now()
	var next State
	for _, cookie := range s.Cookies {
		if _, gone := replaced[cookie.Slot()]; !gone && !cookie.Expired(now) {
			next.Cookies = append(next.Cookies, cookie)
		}
	}
	for _, cookie := range changes.Set {
		if latest[cookie.Slot()] == cookie && !cookie.Expired(now) {
			next.Cookies = append(next.Cookies, cookie)
			delete(latest, cookie.Slot())
		}
	}
	next.Storage, next.Session = applyStorage(s.Storage, changes.Storage), applyStorage(s.Session, changes.Session)
	next.Databases = applyStorage(s.Databases, changes.Databases)
	return next
}

func applyStorage[V any](storage map[string]map[string]V, changes map[string]map[string]*V) map[string]map[string]V {
	if len(changes) == 0 {
		return storage
	}
	next := map[string]map[string]V{}
	maps.Copy(next, storage)
	for origin, edits := range changes {
		items := map[string]V{}
		maps.Copy(items, storage[origin])
		for key, value := range edits {
			if value == nil {
				delete(items, key)
			} else {
				items[key] = *value
			}
		}
		if next[origin] = items; len(items) == 0 {
			delete(next, origin)
		}
	}
	return next
}

// Diff returns the changes that turn s into next. A cookie that merely expired
// is no removal: another browser may have renewed it.
func (s State) Diff(next State) Changes {
	var changes Changes
	before, after := bySlot(s.Cookies), bySlot(next.Cookies)
	for _, cookie := range next.Cookies {
		if before[cookie.Slot()] != cookie {
			changes.Set = append(changes.Set, cookie)
		}
	}
	now := time.Now()
	for _, cookie := range s.Cookies {
		if _, kept := after[cookie.Slot()]; !kept && !cookie.Expired(now) {
			changes.Removed = append(changes.Removed, cookie)
		}
	}
	changes.Storage, changes.Session = diffStorage(s.Storage, next.Storage), diffStorage(s.Session, next.Session)
	changes.Databases = diffStorage(s.Databases, next.Databases)
	return changes
}

func diffStorage[V string | json.RawMessage](before, after map[string]map[string]V) (edits map[string]map[string]*V) {
	edit := func(origin, key string, value *V) {
		if edits == nil {
			edits = map[string]map[string]*V{}
		}
		if edits[origin] == nil {
			edits[origin] = map[string]*V{}
		}
		edits[origin][key] = value
	}
	for origin, items := range after {
		for key, value := range items {
			if old, had := before[origin][key]; !had || string(old) != string(value) {
				edit(origin, key, &value)
			}
		}
	}
	for origin, items := range before {
		for key := range items {
			if _, kept := after[origin][key]; !kept {
				edit(origin, key, nil)
			}
		}
	}
	return edits
}

func bySlot(cookies []Cookie) map[Cookie]Cookie {
	slots := make(map[Cookie]Cookie, len(cookies))
	for _, cookie := range cookies {
		slots[cookie.Slot()] = cookie
	}
	return slots
}
