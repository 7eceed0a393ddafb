package executor

import (
	"context"
	"fmt"
	"maps"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/profiles"
)

// Chrome reaches an origin's storage only through a document of that origin. Where no
// task's tab shows one, a blank one is made up, and the site hears nothing of it.

func localStorage(origin string) *domstorage.StorageID {
	return &domstorage.StorageID{SecurityOrigin: origin, IsLocalStorage: true}
}

// writeStorage applies the changes to local storage and IndexedDB that lead to latest.
func (id *identity) writeStorage(ctx context.Context, changes profiles.Changes, latest profiles.State) error {
	blank := blankPages{identity: id}
	defer blank.close()
	for origin, items := range changes.Storage {
		if err := blank.writeItems(ctx, origin, items); err != nil {
			return fmt.Errorf("cannot restore the local storage of %s: %w", origin, err)
		}
	}
	for origin, changed := range changes.Databases {
		if err := blank.writeDatabases(ctx, origin, changed, latest.Databases[origin]); err != nil {
			return fmt.Errorf("cannot restore the IndexedDB of %s: %w", origin, err)
		}
	}
	return nil
}

func (p *blankPages) writeItems(ctx context.Context, origin string, items map[string]*string) error {
	t, err := p.open(ctx, origin)
	if err != nil {
		return err
	}
	var batch devtools.Batch
	for key, value := range items {
		if value == nil {
			devtools.Add(&batch, t.session, domstorage.RemoveDOMStorageItem, domstorage.RemoveDOMStorageItemParams{StorageID: localStorage(origin), Key: key})
		} else {
			devtools.Add(&batch, t.session, domstorage.SetDOMStorageItem, domstorage.SetDOMStorageItemParams{StorageID: localStorage(origin), Key: key, Value: *value})
		}
	}
	return batch.Wait(ctx)
}

// storageReader reads through the tab that is shown, if there is one and it answers, and else through a blank page.
type storageReader struct {
	shown *tab
	blank *blankPages
}

func (r storageReader) through(ctx context.Context, origin string, read func(context.Context, *tab) error) error {
	if r.shown != nil {
		soon, cancel := context.WithTimeout(ctx, responsive)
		defer cancel()
		if read(soon, r.shown) == nil {
			return nil
		}
	}
	t, err := r.blank.open(ctx, origin)
	if err != nil {
		return err
	}
	return read(ctx, t)
}

// read replaces in state the local storage of some origins, and the databases of some.
func (r storageReader) read(ctx context.Context, state *profiles.State, local, databases map[string]bool) (lost []string, err error) {
	for origin := range local {
		err := r.through(ctx, origin, func(ctx context.Context, t *tab) error {
			items, err := t.storageItems(ctx, origin)
			if err == nil {
				state.Storage = withOrigin(state.Storage, origin, items)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("cannot read the local storage of %s: %w", origin, err)
		}
	}
	for origin := range databases {
		room := profiles.MaxOriginSize
		for key, value := range state.Storage[origin] {
			room -= len(key) + len(value)
		}
		err := r.through(ctx, origin, func(ctx context.Context, t *tab) error {
			copies, notes, err := t.readDatabases(ctx, origin, room)
			if err == nil {
				state.Databases, lost = withOrigin(state.Databases, origin, copies), append(lost, notes...)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("cannot read the IndexedDB of %s: %w", origin, err)
		}
	}
	return lost, nil
}

// withOrigin leaves storage as it is, since states share their maps.
func withOrigin[V any](storage map[string]map[string]V, origin string, items map[string]V) map[string]map[string]V {
	changed := map[string]map[string]V{}
	maps.Copy(changed, storage)
	changed[origin] = items
	return changed
}

func (t *tab) storageItems(ctx context.Context, origin string) (map[string]string, error) {
	stored, err := devtools.Call(ctx, t.session, domstorage.GetDOMStorageItems, domstorage.GetDOMStorageItemsParams{StorageID: localStorage(origin)})
	items := make(map[string]string, len(stored.Entries))
	for _, entry := range stored.Entries {
		items[entry[0]] = entry[1]
	}
	return items, err
}

func blankKind(id *identity) tabKind {
	return tabKind{identity: id, tabPurpose: tabPurpose{blank: true}}
}

// blankPages is a tab, opened when first needed, that shows an empty page at any origin.
type blankPages struct {
	identity *identity
	tab      *tab
	// origin is the one that the tab shows.
	origin string
}

func (p *blankPages) open(ctx context.Context, origin string) (_ *tab, err error) {
	if p.origin == origin {
		return p.tab, nil
	}
	p.origin = ""
	if p.tab == nil {
		if p.tab, err = p.identity.openTab(ctx, p.identity.pages, blankKind(p.identity)); err != nil {
			return nil, err
		}
		var batch devtools.Batch
		p.tab.bypassWorkers(&batch, p.tab.session)
		if err := batch.Wait(ctx); err != nil {
			return nil, err
		}
	}
	opened, err := devtools.Call(ctx, p.tab.session, page.Navigate, page.NavigateParams{URL: origin + "/"})
	if err != nil {
		return nil, err
	}
	nav := navigation{frame: p.tab.frame(), expected: opened.LoaderID}
	if err := p.tab.await(ctx, &nav, nav.observe, func() bool { return nav.documents > 0 }); err != nil {
		return nil, err
	}
	p.origin = origin
	return p.tab, nil
}

func (p *blankPages) close() {
	if p.tab != nil {
		p.tab.close()
	}
}
