package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/app/sessions"
	"github.com/feedwright/feedwright/internal/web"
)

const (
	maxNotices = 20
	maxReviews = 4
)

// sessionList holds this process's part of each session. The database says whether a session goes on.
type sessionList struct {
	life  context.Context
	app   *app.App
	token string

	mu  sync.Mutex
	all []*session // the newest is last
}

// session is one browser that has signed in.
type session struct {
	// key is a hash, so that the time a search takes tells nothing of a cookie.
	key [sha256.Size]byte
	// unstored marks a session that the database could not take, and that ends with this process.
	unstored bool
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

// begin returns the cookie's value that finds a new session. A full disk must not lock out the person who comes to see to it.
func (s *sessionList) begin(ctx context.Context) (secret string) {
	secret = rand.Text()
	if err := s.app.Sessions.Begin(ctx, s.token, secret); err != nil {
		web.Failure(ctx, err) // logs it
		s.open(secret, sessions.Lifetime, true)
	}
	return secret
}

// open returns this process's part of a session, which it makes if there is none.
func (s *sessionList) open(secret string, timeLeft time.Duration, unstored bool) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.knownLocked(secret); known != nil {
		return known
	}
	opened := &session{key: sha256.Sum256([]byte(secret)), unstored: unstored}
	opened.life, opened.end = context.WithTimeout(s.life, timeLeft)
	if s.all = append(s.all, opened); len(s.all) > sessions.Max {
		s.all[0].end()
	}
	s.all = slices.DeleteFunc(s.all, func(old *session) bool { return old.life.Err() != nil })
	return opened
}

func (s *sessionList) knownLocked(secret string) *session {
	key := sha256.Sum256([]byte(secret))
	for _, known := range s.all {
		if known.key == key && known.life.Err() == nil {
			return known
		}
	}
	return nil
}

func (s *sessionList) find(ctx context.Context, secret string) (_ *session, found bool, _ error) {
	if secret == "" {
		return nil, false, nil
	}
	s.mu.Lock()
	known := s.knownLocked(secret)
	s.mu.Unlock()
	if known != nil && known.unstored {
		return known, true, nil
	}
	timeLeft, err := s.app.Sessions.TimeLeft(ctx, s.token, secret)
	switch {
	case err != nil:
		return known, false, err // whoever was signed in may read the cause
	case timeLeft > 0:
		return s.open(secret, timeLeft, false), true, nil
	case known != nil:
		known.end() // it was ended on another server
	}
	return nil, false, nil
}

func (s *sessionList) end(ctx context.Context, ended *session, secret string) error {
	if !ended.unstored {
		if err := s.app.Sessions.End(ctx, s.token, secret); err != nil {
			return err
		}
	}
	ended.end()
	return nil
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
