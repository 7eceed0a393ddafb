package cluster

import (
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
)

// Site is where the cluster's scripts work. It is the witness of which handlers ran, and how often.
// It also receives a webhook, at /hook.
type Site struct {
	URL    string
	server *httptest.Server

	mu       sync.Mutex
	visits   Visits
	busy     int
	released bool
	prices   map[string]int
}

// Visits is what the site has seen.
type Visits struct {
	// Begun and Ended count handlers by [Input.Name].
	Begun, Ended map[string]int
	// SignedIn says which of them came with a cookie.
	SignedIn map[string]bool
	// Busiest is the most that had begun and not ended at one time.
	Busiest int
	// Prices has what the site told each task of [Watch], by the task's id: one price for each start. Zero is a refusal.
	Prices map[string][]int
	// Hooks has the webhook's bodies, by the delivery's id.
	Hooks map[string][]byte
}

func newSite() *Site {
	s := &Site{prices: map[string]int{}, visits: Visits{
		Begun: map[string]int{}, Ended: map[string]int{}, SignedIn: map[string]bool{}, Prices: map[string][]int{}, Hooks: map[string][]byte{},
	}}
	s.server = httptest.NewServer(http.HandlerFunc(s.answer))
	s.URL = s.server.URL
	return s
}

func (s *Site) answer(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil { // its sender was killed
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch name := r.URL.RawQuery; r.URL.Path {
	case "/begin":
		s.visits.Begun[name]++
		if len(r.Cookies()) > 0 {
			s.visits.SignedIn[name] = true
		}
		s.busy++
		s.visits.Busiest = max(s.visits.Busiest, s.busy)
	case "/end":
		s.visits.Ended[name]++
		s.busy--
	case "/released":
		if !s.released {
			w.WriteHeader(http.StatusConflict)
		}
	case "/page":
		fmt.Fprintf(w, `<!doctype html><h1 hidden>%s</h1><button onclick="document.querySelector('h1').hidden = false">Show</button>`,
			html.EscapeString(r.FormValue("name")))
	case "/price":
		fmt.Fprint(w, s.tellPrice(r.FormValue("name"), r.FormValue("task")))
	case "/hook":
		s.visits.Hooks[r.Header.Get("X-Feedwright-Delivery")] = body
	default:
		http.NotFound(w, r)
	}
}

// tellPrice raises a price or refuses now and then, so that runs with changes, with failures and with neither all occur.
func (s *Site) tellPrice(name, task string) (price int) {
	const first, raiseEvery, refuseEvery = 100, 11, 17
	turn := len(s.visits.Prices) + 1
	if turn%raiseEvery == 0 {
		s.prices[name]++
	}
	if turn%refuseEvery != 0 {
		price = first + s.prices[name]
	}
	s.visits.Prices[task] = append(s.visits.Prices[task], price)
	return price
}

// Release lets the tasks with [Input.Held] go on.
func (s *Site) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.released = true
}

// Begun counts the names whose handlers have begun. Unlike [Site.Visits] it copies nothing.
func (s *Site) Begun() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.visits.Begun)
}

// Visits returns what the site has seen so far.
func (s *Site) Visits() Visits {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.visits
	return Visits{maps.Clone(v.Begun), maps.Clone(v.Ended), maps.Clone(v.SignedIn), v.Busiest, maps.Clone(v.Prices), maps.Clone(v.Hooks)}
}
