package executor

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
)

// Chrome reaches an origin's local storage only through a document of that origin. Where no
// task's tab shows one, a blank one is made up, and the site hears nothing of it.

func localStorage(origin string) *domstorage.StorageID {
	return &domstorage.StorageID{SecurityOrigin: origin, IsLocalStorage: true}
}

func (id *identity) writeStorage(ctx context.Context, edits map[string]map[string]*string) error {
	blank := blankPages{identity: id}
	defer blank.close()
	for origin, items := range edits {
		t, err := blank.open(ctx, origin)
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
		if err := batch.Wait(ctx); err != nil {
			return fmt.Errorf("cannot restore the local storage of %s: %w", origin, err)
		}
	}
	return nil
}

// readStorage puts each origin's items in into. It tries shown first, if that is not nil.
func (id *identity) readStorage(ctx context.Context, into map[string]map[string]string, origins []string, shown *tab) error {
	blank := blankPages{identity: id}
	defer blank.close()
	for _, origin := range origins {
		if shown != nil {
			soon, cancel := context.WithTimeout(ctx, responsive)
			items, err := shown.storageItems(soon, origin)
			cancel()
			if err == nil {
				into[origin] = items
				continue
			}
		}
		t, err := blank.open(ctx, origin)
		if err != nil {
			return err
		}
		items, err := t.storageItems(ctx, origin)
		if err != nil {
			return fmt.Errorf("cannot read the local storage of %s: %w", origin, err)
		}
		into[origin] = items
	}
	return nil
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
}

func (p *blankPages) open(ctx context.Context, origin string) (_ *tab, err error) {
	if p.tab == nil {
		if p.tab, err = p.identity.openTab(ctx, p.identity.pages, blankKind(p.identity)); err != nil {
			return nil, err
		}
		var batch devtools.Batch
		devtools.Add(&batch, p.tab.session, network.Enable, network.EnableParams{})
		devtools.Add(&batch, p.tab.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
		if err := batch.Wait(ctx); err != nil {
			return nil, err
		}
	}
	opened, err := devtools.Call(ctx, p.tab.session, page.Navigate, page.NavigateParams{URL: origin + "/"})
	if err != nil {
		return nil, err
	}
	nav := navigation{frame: p.tab.frame(), expected: opened.LoaderID}
	return p.tab, p.tab.await(ctx, &nav, nav.observe, func() bool { return nav.documents > 0 })
}

func (p *blankPages) close() {
	if p.tab != nil {
		p.tab.close()
	}
}
