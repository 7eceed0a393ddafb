package cluster

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
)

// Site is where the cluster's script works. It is the witness of which handlers ran, and how often.
type Site struct {
	server *httptest.Server

	mu            sync.Mutex
	begun, ended  map[string]int
	busy, busiest int
	released      bool
}

func newSite() *Site {
	s := &Site{begun: map[string]int{}, ended: map[string]int{}}
	s.server = httptest.NewServer(http.HandlerFunc(s.answer))
	return s
}

func (s *Site) script() string {
	return `// ==UserScript==
// @name  Probe
// @match ` + s.server.URL + `/*
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"probe","description":"Visits the site.","inputSchema":{"type":"object","properties":{"name":{"type":"string","description":"What the site counts."}}}}
// ==/UserScript==
SellerFeeds.onTask(async ({ input }) => {
  // POST, which no HTTP client repeats by itself.
  const visit = (path) => SellerFeeds.fetch('` + s.server.URL + `/' + path + '?' + input.name, { method: 'POST' });
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  await visit('begin');
  await sleep(input.waitMs);
  while (input.held && !(await visit('released')).ok) await sleep(500);
  await visit('end');
  if (input.blocked) throw Object.assign(new Error('Sign in first.'), { code: 'blocked' });
  return { data: input.name };
});
`
}

func (s *Site) answer(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch name := r.URL.RawQuery; r.URL.Path {
	case "/begin":
		s.begun[name]++
		s.busy++
		s.busiest = max(s.busiest, s.busy)
	case "/end":
		s.ended[name]++
		s.busy--
	default:
		if !s.released {
			w.WriteHeader(http.StatusConflict)
		}
	}
}

// Release lets the tasks with [Input.Held] go on.
func (s *Site) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.released = true
}

// Visits is what the site has seen.
type Visits struct {
	// Begun and Ended count handlers by [Input.Name].
	Begun, Ended map[string]int
	// Busiest is the most that had begun and not ended at one time.
	Busiest int
}

// Visits returns what the site has seen so far.
func (s *Site) Visits() Visits {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Visits{maps.Clone(s.begun), maps.Clone(s.ended), s.busiest}
}
