package demoshop

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// behindObstacles puts the latency, the robot check and the rate limit before a handler.
func (s *Shop) behindObstacles(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(s.latency):
		case <-r.Context().Done():
			return
		}
		if s.robots.raised.Load() {
			s.showRobotCheck(w, r)
			return
		}
		if wait := s.limit.take(); wait > 0 {
			seconds := int(math.Ceil(wait.Seconds()))
			w.Header().Set("Retry-After", strconv.Itoa(seconds))
			s.refuse(w, r, http.StatusTooManyRequests, "rate_limited", fmt.Sprintf("Too many requests. Try again in %d s.", seconds))
			return
		}
		next(w, r)
	}
}

type rateLimit struct {
	requests int
	window   time.Duration

	mu        sync.Mutex
	windowEnd time.Time
	taken     int
}

// take counts a request, and returns how long to wait if it is one too many.
func (l *rateLimit) take() time.Duration {
	if l.requests == 0 {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if !now.Before(l.windowEnd) {
		l.windowEnd, l.taken = now.Add(l.window), 0
	}
	if l.taken == l.requests {
		return l.windowEnd.Sub(now)
	}
	l.taken++
	return 0
}

// robotCheck is kept for the whole shop, as a real site keeps it for a network
// address: dropping cookies does not get a visitor past it.
type robotCheck struct {
	after  int64
	views  atomic.Int64
	raised atomic.Bool
}

func (c *robotCheck) countView() {
	if c.views.Add(1) == c.after {
		c.raised.Store(true)
	}
}

// RaiseRobotCheck makes every page and API request get 403 until somebody
// presses the button on the page that comes with it.
func (s *Shop) RaiseRobotCheck() { s.robots.raised.Store(true) }

func (s *Shop) offerRobotCheck(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, view{Template: "robot-check-offer", Title: "Try the robot check"})
}

func (s *Shop) raiseRobotCheck(w http.ResponseWriter, r *http.Request) {
	s.RaiseRobotCheck()
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Shop) showRobotCheck(w http.ResponseWriter, r *http.Request) {
	if isAPI(r) {
		s.refuse(w, r, http.StatusForbidden, "robot_check", "Open the shop in a browser and confirm that you are a person.")
		return
	}
	s.render(w, r, http.StatusForbidden, view{Template: "robot-check", Title: "Are you a person?", Data: pageToReturnTo(r)})
}

func (s *Shop) clearRobotCheck(w http.ResponseWriter, r *http.Request) {
	s.robots.raised.Store(false)
	http.Redirect(w, r, returnPath(r, "/"), http.StatusSeeOther)
}
