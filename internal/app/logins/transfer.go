package logins

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/feedwright/feedwright/internal/app/logins/cookiefile"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/profiles"
)

// CookieImport says what became of a file's cookies.
type CookieImport struct {
	Profile string            `json:"profile"`
	Format  cookiefile.Format `json:"format"`
	// These count what was stored: cookies, origins with any kind of storage, and IndexedDB's databases.
	Cookies   int `json:"cookies"`
	Origins   int `json:"origins"`
	Databases int `json:"databases"`
	// Skipped cookies were not stored; adjusted ones were, with a change.
	Skipped  []CookieNote `json:"skipped"`
	Adjusted []CookieNote `json:"adjusted"`
	// Unchecked says why no browser could try the cookies, if none could.
	Unchecked string `json:"unchecked,omitempty"`
}

// CookieNote is a remark on one cookie.
type CookieNote struct {
	CookieSummary
	// Reason is "expired", "repeated", "rejected" or "same_site".
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (n CookieNote) String() string { return fmt.Sprintf("%q of %s %s", n.Name, n.Domain, n.Message) }

// CookieExport is a login as a file.
type CookieExport struct {
	Content []byte
	// Lost names what the format cannot hold.
	Lost []string
}

// Import merges a file's cookies and storage into a profile, which it creates if it is new.
// For domain, see [cookiefile.Parse]. After an error nothing has changed.
func (m *Manager) Import(ctx context.Context, name string, content []byte, domain string) (*CookieImport, error) {
	if err := names.Check("profile", name); err != nil {
		return nil, err
	}
	state, format, err := cookiefile.Parse(content, domain)
	if err != nil {
		return nil, fmt.Errorf("cannot import the file: %w", refusal.Mark(err))
	}
	if err := m.checkSize(ctx, name, state); err != nil {
		return nil, err
	}
	if err := m.tryDatabases(ctx, state.Databases); err != nil {
		return nil, err
	}
	done := &CookieImport{Profile: name, Format: format, Origins: len(cookiefile.Origins(state)), Skipped: []CookieNote{}, Adjusted: []CookieNote{}}
	state.Cookies = m.dropRejected(ctx, done.sift(state.Cookies), done)
	done.Cookies = len(state.Cookies)
	for _, databases := range state.Databases {
		done.Databases += len(databases)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case done.Cookies == 0 && len(done.Skipped) > 0:
		message := []string{"no cookie is usable, so nothing was imported: log in to the site, then export them again"}
		for _, note := range done.Skipped {
			message = append(message, note.String())
		}
		return nil, refusal.New(strings.Join(message, "\n"))
	case done.Cookies+done.Origins == 0 && domain != "":
		return nil, refusal.Settingf("domain", "the file has no cookies of %s, so nothing was imported: check the domain", domain)
	case done.Cookies+done.Origins == 0:
		return nil, refusal.New("the file has no cookies, so nothing was imported: log in to the site, then export them again")
	}
	return done, m.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.ChangeProfile(ctx, name, ProfileChange{}.applyTo); err != nil {
			return err
		}
		if err := welcomeLogin(ctx, tx, name); err != nil {
			return err
		}
		return tx.ChangeLogin(ctx, name, profiles.State{}.Diff(state))
	})
}

// Export returns a profile's login, values and all. For domain, see [cookiefile.Write].
func (m *Manager) Export(ctx context.Context, name string, format cookiefile.Format, domain string) (export CookieExport, err error) {
	state, err := m.liveLogin(ctx, name)
	if err == nil {
		export.Content, export.Lost, err = cookiefile.Write(state, format, domain)
	}
	return export, err
}

// sift does the checks that need no browser.
func (i *CookieImport) sift(cookies []profiles.Cookie) (usable []profiles.Cookie) {
	seen := map[profiles.Cookie]bool{}
	for _, c := range cookies {
		switch {
		case c.Expired(time.Now()):
			i.skip(c, "expired", "expired on "+time.Unix(c.Expires, 0).UTC().Format(time.DateOnly))
		case strings.ContainsFunc(c.Name+c.Value+c.Path, unicode.IsControl): // it would break the lines of an export
			i.skip(c, "rejected", "is rejected: it has a line break or another control character")
		case seen[c.Slot()]:
			i.skip(c, "repeated", "is in the file twice: the first is used")
		default:
			if c.SameSite == "None" && !c.Secure { // as Firefox exports most cookies
				c.SameSite = ""
				i.Adjusted = append(i.Adjusted, CookieNote{summarizeCookie(c), "same_site", "is kept without its SameSite=None, which Chrome rejects unless a cookie is Secure"})
			}
			seen[c.Slot()] = true
			usable = append(usable, c)
		}
	}
	return usable
}

func (i *CookieImport) skip(c profiles.Cookie, reason, message string) {
	i.Skipped = append(i.Skipped, CookieNote{summarizeCookie(c), reason, message})
}

func (m *Manager) dropRejected(ctx context.Context, cookies []profiles.Cookie, done *CookieImport) []profiles.Cookie {
	if len(cookies) == 0 {
		return nil
	}
	rejected, err := m.executor.RejectedCookies(ctx, cookies)
	if err != nil {
		done.Unchecked = task.Failure(err).Message
		return cookies
	}
	drop := map[profiles.Cookie]bool{}
	for _, c := range rejected {
		drop[c] = true
		done.skip(c, "rejected", "is rejected by Chrome"+whyRejected(c))
	}
	return slices.DeleteFunc(cookies, func(c profiles.Cookie) bool { return drop[c] })
}

// whyRejected names the rule that a cookie breaks, if it is a common one. Chrome gives no reason.
func whyRejected(c profiles.Cookie) string {
	switch name := strings.ToLower(c.Name); {
	case len(c.Name)+len(c.Value) > 4096:
		return ": it is longer than 4,096 bytes"
	case strings.Contains(c.Name+c.Value, ";"):
		return ": it has a semicolon"
	case strings.HasPrefix(name, "__host-") && (!c.Secure || c.Path != "/" || strings.HasPrefix(c.Domain, ".")):
		return ": a __Host- cookie must be Secure, for the path / and for one host only"
	case strings.HasPrefix(name, "__secure-") && !c.Secure:
		return ": a __Secure- cookie must be Secure"
	default:
		return ""
	}
}
