package executor

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
)

// Session storage belongs to a tab, and is reached only through that tab's documents. So the first
// document of each origin fills it. Later ones must not: the site may have logged out or renewed its token.

// sessionSeeds are the scripts that wait for their origin's first document.
type sessionSeeds struct {
	mu      sync.Mutex
	scripts map[string]page.ScriptIdentifier
}

// seedSession gives the tab the session storage of the profile's login.
func (t *tab) seedSession(ctx context.Context, session map[string]map[string]string) error {
	t.seeds.mu.Lock()
	for _, unused := range t.seeds.scripts { // of the tab's last task
		devtools.Post(t.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: unused})
	}
	t.seeds.scripts = nil
	t.seeds.mu.Unlock()

	scripts := map[string]page.ScriptIdentifier{}
	for origin, items := range session {
		added, err := devtools.Call(ctx, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			WorldName: t.name + asideWorld, Source: inject.SeedSession(t.mark, origin, items),
		})
		if err != nil {
			return err
		}
		scripts[origin] = added.Identifier
	}
	t.seeds.mu.Lock()
	defer t.seeds.mu.Unlock()
	t.seeds.scripts = scripts
	return nil
}

// sessionSeeded is told of each origin that the top frame shows.
func (t *tab) sessionSeeded(origin string) {
	t.seeds.mu.Lock()
	defer t.seeds.mu.Unlock()
	if used, ok := t.seeds.scripts[origin]; ok {
		// A page without scripts runs ours only when something asks for its context.
		devtools.Post(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
		devtools.Post(t.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: used})
		delete(t.seeds.scripts, origin)
	}
}
