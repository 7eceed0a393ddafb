package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
)

const (
	sessionLifetime = 7 * 24 * time.Hour
	maxSessions     = 200
	maxNotices      = 20
	maxReviews      = 4
)

// sessions live in this process, so that signing out, or a restart with a new token, really ends them.
type sessions struct {
	life context.Context

	mu  sync.Mutex
	all []*session // the newest is last
}

// session is one browser that has signed in.
type session struct {
	// key is a hash, so that the time a search takes tells nothing of a cookie.
	key [sha256.Size]byte
	// life ends with the session, and ends its live logins.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	notices []notice
	reviews []*scripts.Review
}

// notice is shown once, on the next page.
type notice struct {
	Text    string
	Warning bool
}

// begin returns the cookie's value that finds a new session.
func (s *sessions) begin() (secret string) {
	secret = rand.Text()
	begun := &session{key: sha256.Sum256([]byte(secret))}
	begun.life, begun.end = context.WithTimeout(s.life, sessionLifetime)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all = append(s.all, begun); len(s.all) > maxSessions {
		s.all[0].end()
	}
	s.all = slices.DeleteFunc(s.all, func(old *session) bool { return old.life.Err() != nil })
	return secret
}

func (s *sessions) find(secret string) (*session, bool) {
	key := sha256.Sum256([]byte(secret))
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, found := range s.all {
		if found.key == key && found.life.Err() == nil {
			return found, true
		}
	}
	return nil, false
}

func (s *session) tell(n notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.notices) < maxNotices {
		s.notices = append(s.notices, n)
	}
}

func (s *session) warn(texts ...string) {
	for _, text := range texts {
		s.tell(notice{Text: text, Warning: true})
	}
}

func (s *session) takeNotices() []notice {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.notices
	s.notices = nil
	return taken
}

// hold keeps a review until it is approved, so that what is installed is what was read.
func (s *session) hold(review *scripts.Review) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reviews = slices.Insert(s.reviews[:min(len(s.reviews), maxReviews-1)], 0, review)
}

func (s *session) review(hash string) (*scripts.Review, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.reviews, func(r *scripts.Review) bool { return r.Hash == hash }); i >= 0 {
		return s.reviews[i], true
	}
	return nil, false
}
