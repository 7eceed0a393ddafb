package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/storage"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/profiles"
)

// writeDatabases gives an origin the changed databases. all is what it should have afterwards.
func (p *blankPages) writeDatabases(ctx context.Context, origin string, changed map[string]*json.RawMessage, all map[string]json.RawMessage) error {
	t, err := p.open(ctx, origin)
	if err != nil {
		return err
	}
	write := func(databases map[string]json.RawMessage) (done bool, err error) {
		list, err := json.Marshal(slices.AppendSeq([]json.RawMessage{}, maps.Values(databases)))
		if err != nil {
			return false, err
		}
		err = t.evaluateAside(ctx, t.session, t.frame(), inject.WriteDatabases(list), &done)
		return done, err
	}
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(name string, _ json.RawMessage) bool { return changed[name] == nil })
	if len(kept) == len(changed) { // none is to be deleted
		if done, err := write(kept); done || err != nil {
			return err
		}
	}
	// A page cannot delete a database that another has open. This closes their connections.
	if err := devtools.Do(ctx, t.session, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "indexeddb"}); err != nil {
		return err
	}
	_, err = write(all)
	return err
}

// readDatabases returns those of an origin's databases that fit in room bytes, and words what is left out.
func (t *tab) readDatabases(ctx context.Context, origin string, room int) (databases map[string]json.RawMessage, lost []string, err error) {
	var text string
	if err := t.evaluateAside(ctx, t.session, t.frame(), inject.ReadDatabases(origin, room), &text); err != nil {
		return nil, nil, err
	}
	var copied inject.DatabaseCopy
	if err := json.Unmarshal([]byte(text), &copied); err != nil {
		return nil, nil, err
	}
	for _, loss := range copied.Lost {
		if loss.Type == "" {
			lost = append(lost, fmt.Sprintf("the profile does not keep the database %.100q of %s, since that site's storage is larger than the limit of %d MiB", loss.Database, origin, profiles.MaxOriginSize>>20))
		} else {
			lost = append(lost, fmt.Sprintf("the profile does not keep a value (%s) in the database %.100q of %s, since the browser lets nobody copy it. If the login needs it, run tasks in a browser that stays open", loss.Type, loss.Database, origin))
		}
	}
	return copied.Databases, lost, nil
}
