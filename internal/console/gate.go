package console

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/kit/vault"
)

const (
	linkLifetime = 30 * time.Minute
	// maxAttempts is how many wrong tokens one address may try in an attemptWindow.
	maxAttempts   = 5
	attemptWindow = time.Minute
)

// SignInPath returns the path of a link that signs in once, within half an hour. Whoever
// has the token can make one, so a second `serve --open` can open the first one's console.
func SignInPath(token string) string { return "/sign-in/" + linkCode(token, time.Now()) }

func linkCode(token string, made time.Time) string {
	mac := hmac.New(sha256.New, []byte(token))
	fmt.Fprint(mac, "sign in ", made.UnixMicro())
	return fmt.Sprintf("%s-%x", strconv.FormatInt(made.UnixMicro(), 36), mac.Sum(nil)[:16])
}

// gate decides who may begin a session.
type gate struct {
	token string
	// opened rules out the links of an earlier process, which alone knew whether they were used.
	opened time.Time

	mu        sync.Mutex
	usedLinks map[string]time.Time
	attempts  map[string]int // by address, since windowEnd was set
	windowEnd time.Time
}

func newGate(token string) *gate {
	return &gate{token: token, opened: time.Now().Truncate(time.Microsecond), usedLinks: map[string]time.Time{}, attempts: map[string]int{}}
}

// try checks a token, unless its sender must first wait.
func (g *gate) try(token, client string, now time.Time) (right bool, wait time.Duration) {
	address, _, _ := net.SplitHostPort(client)
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.attempts) == 0 || !now.Before(g.windowEnd) {
		clear(g.attempts)
		g.windowEnd = now.Add(attemptWindow)
	}
	if g.attempts[address] >= maxAttempts {
		return false, g.windowEnd.Sub(now)
	}
	if right = vault.IsToken(g.token, token); !right {
		g.attempts[address]++
	}
	return right, 0
}

// useLink reports whether code is that of a link that may be used, and uses it up.
func (g *gate) useLink(code string, now time.Time) bool {
	stamp, _, _ := strings.Cut(code, "-")
	micros, _ := strconv.ParseInt(stamp, 36, 64) // a wrong one gives another code
	made := time.UnixMicro(micros)
	expired := func(_ string, made time.Time) bool { return now.Sub(made) > linkLifetime }
	if !hmac.Equal([]byte(code), []byte(linkCode(g.token, made))) || made.Before(g.opened) || expired(code, made) {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.usedLinks, expired)
	_, used := g.usedLinks[code]
	g.usedLinks[code] = made
	return !used
}
