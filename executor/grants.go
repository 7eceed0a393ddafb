package executor

import (
	"slices"

	"github.com/chromedp/cdproto/page"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// managerSetup is nil for a script that is granted no function of userscript managers.
func (t *task) managerSetup() *inject.Manager {
	s := t.call.Script
	if len(s.Grants) == 0 {
		return nil
	}
	list := func(items []string) []string { return append([]string{}, items...) }
	manager := &inject.Manager{
		Grants: slices.DeleteFunc(list(s.Grants), func(name string) bool { return name == "GM_info" }), // every script has that
		Info:   map[string]any{"grant": s.Grants, "matches": list(s.Matches), "includes": list(s.Includes), "excludes": list(s.Excludes), "runAt": s.RunAt},
	}
	if t.values != nil {
		manager.Values = t.values.pairs()
	}
	return manager
}

func (t *task) changeValue(change inject.ValueChange) {
	if t.values != nil {
		t.run.fail(t.values.change(change))
	}
}

// startFetch sends no request before the values that were set ahead of it are saved.
func (t *task) startFetch(request inject.FetchRequest) {
	if err := t.values.awaitSaved(); err != nil {
		t.run.fail(err)
		return
	}
	t.fetches.start(request)
}

// styleDrivenPages carries GM_addStyle from a driver's sandbox to each page of its tab.
func (t *task) styleDrivenPages(css string) {
	if t.driving() {
		devtools.Post(t.driven.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: inject.AdoptStyle(css), RunImmediately: new(true)})
	}
}
