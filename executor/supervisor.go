package executor

import (
	"context"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/kit/sysproxy"
)

// supervisor starts a browser when one is needed, and replaces or stops it when nobody is hurt by that.
type supervisor struct {
	config   Config
	notices  sync.Once
	stopping sync.WaitGroup
	proxies  sysproxy.Cache

	mu       sync.Mutex
	current  *browserUse
	starting *launch
	idle     *time.Timer
	// routeWarning is the last that was told. Only the start under way touches it.
	routeWarning string
	// lastInfo and lastErr say how the last start went.
	lastInfo BrowserInfo
	lastErr  error
}

// browserUse counts the use of one browser.
type browserUse struct {
	browser       *browser
	users, served int
}

// launch is a start under way. All who wait for it share its failure.
type launch struct {
	done chan struct{}
	err  error
}

func newSupervisor(config Config) *supervisor {
	return &supervisor{config: config}
}

// withBrowser calls use with a browser, which is not stopped until use returns.
func (s *supervisor) withBrowser(ctx context.Context, use func(*browser) error) error {
	for ctx.Err() == nil {
		proxies := s.proxies.Read(ctx)
		t, l, mine := s.claim(proxies)
		switch {
		case t != nil:
		case mine:
			t = s.start(ctx, l, proxies)
		default:
			select {
			case <-l.done:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		if t != nil {
			defer s.endUse(t)
			return use(t.browser)
		}
		if l.err != nil {
			return l.err
		}
	}
	return context.Cause(ctx)
}

// claim returns the browser if it is fit. If not it returns a launch, which may be the caller's to carry out.
func (s *supervisor) claim(proxies sysproxy.Settings) (_ *browserUse, _ *launch, mine bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.current; t != nil && t.browser.alive() && t.served < s.config.RecycleAfter && t.browser.network.settings == proxies {
		t.users++
		t.served++
		return t, nil, false
	}
	s.retire()
	if mine = s.starting == nil; mine {
		s.starting = &launch{done: make(chan struct{})}
	}
	return nil, s.starting, mine
}

func (s *supervisor) start(ctx context.Context, l *launch, proxies sysproxy.Settings) *browserUse {
	s.notices.Do(s.giveNotices)
	b, err := openBrowser(ctx, &s.config, proxies)
	if err == nil {
		s.warnOfRoute(b.info.RouteWarning)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer close(l.done)
	s.starting = nil
	if err == nil {
		s.current = &browserUse{browser: b, users: 1, served: 1}
		s.lastInfo, s.lastErr = b.info, nil
	} else if ctx.Err() == nil { // one caller's time-out is no failure of the others
		l.err = err
		s.lastInfo, s.lastErr = BrowserInfo{}, err
	}
	return s.current
}

func (s *supervisor) lastStart() (BrowserInfo, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastInfo, s.lastErr
}

// check starts a browser if none runs, and does not keep one that nobody else has asked for.
func (s *supervisor) check(ctx context.Context) error {
	return s.withBrowser(ctx, func(b *browser) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if t := s.current; t != nil && t.browser == b && t.served == 1 {
			s.retire()
		}
		return nil
	})
}

func (s *supervisor) endUse(t *browserUse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch t.users--; {
	case t.users > 0:
	case t != s.current:
		s.stopping.Go(t.browser.close)
	default:
		s.stopIdleTimer()
		served := t.served
		s.idle = time.AfterFunc(s.config.IdleTimeout, func() { s.retireIfUnused(t, served) })
	}
}

func (s *supervisor) retireIfUnused(t *browserUse, served int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t == s.current && t.served == served {
		s.retire()
	}
}

// retire gives the current browser no more tasks. Its last user stops it.
func (s *supervisor) retire() {
	if t := s.current; t != nil && t.users == 0 {
		s.stopping.Go(t.browser.close)
	}
	s.current = nil
	s.stopIdleTimer()
}

func (s *supervisor) stopIdleTimer() {
	if s.idle != nil {
		s.idle.Stop()
	}
}

// close needs every call of withBrowser to have ended.
func (s *supervisor) close() {
	s.mu.Lock()
	s.retire()
	s.mu.Unlock()
	s.stopping.Wait()
}

func (s *supervisor) giveNotices() {
	notify := s.config.OnNotice
	if notify == nil {
		return
	}
	switch {
	case s.config.CDPURL != "":
	case s.config.NoSandbox:
		notify("Chrome's sandbox is off, as set: open only sites that you trust")
	case isRoot():
		notify("Chrome's sandbox is off, since Chrome refuses it to root: run as another user to have it")
	}
	if s.config.Insecure {
		notify("TLS certificates are not checked, since the setting insecure is on")
	}
}

func (s *supervisor) warnOfRoute(warning string) {
	if warning != "" && warning != s.routeWarning && s.config.OnNotice != nil {
		s.config.OnNotice(warning)
	}
	s.routeWarning = warning
}

func isRoot() bool { return runtime.GOOS == "linux" && os.Geteuid() == 0 }
