package logins

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// CheckState is what the last check of a login found.
type CheckState string

// A check is pending until one has ended, and unknown if the site gave no answer about the login.
const (
	CheckPending CheckState = "pending"
	CheckWorking CheckState = "working"
	CheckExpired CheckState = "expired"
	CheckUnknown CheckState = "unknown"
)

// Check says whether a profile's login works.
type Check struct {
	// URL is a page that only a logged-in visitor sees.
	URL       string     `json:"url"`
	State     CheckState `json:"state" enum:"pending,working,expired,unknown"`
	Problem   string     `json:"problem,omitempty"`
	CheckedAt time.Time  `json:"checkedAt,omitzero"`
	// WorkedAt is when the login was last seen working.
	WorkedAt time.Time `json:"workedAt,omitzero"`
}

const (
	checkTimeout = time.Minute
	// expiredPrefix begins the problem of an expired login, which is also the reason for its pause.
	expiredPrefix = "the login has expired"
	// checkSource registers its handler late, so that an app has time to send the tab elsewhere, and is followed there.
	checkSource = `// ==UserScript==
// @name Login check
// @match *://%s/*
// ==/UserScript==
setTimeout(() => SellerFeeds.onTask(() => {}), 3000);
`
)

var (
	checkTiming = store.CheckTiming{Every: 4 * time.Hour, Retry: 15 * time.Minute, Lead: 30 * time.Minute, Answered: expiredPrefix}
	// loginAddress tells a login page that has no password field, such as one with a QR code.
	loginAddress = regexp.MustCompile(`(?i)\b(log[-_]?in|sign[-_]?in|passport)\b`)
	// addressQuery may hold a token, and a problem is stored in the clear and sent to channels.
	addressQuery = regexp.MustCompile(`(https?://[^\s?#]*)[?#]\S*[^\s,.:]`)
)

func describeCheck(stored store.LoginCheck) *Check {
	if stored.URL == "" {
		return nil
	}
	c := &Check{URL: stored.URL, State: CheckWorking, Problem: stored.Problem, CheckedAt: stored.CheckedAt, WorkedAt: stored.WorkedAt}
	switch {
	case isExpiry(c.Problem):
		c.State = CheckExpired
	case c.Problem != "":
		c.State = CheckUnknown
	case c.CheckedAt.IsZero() || c.WorkedAt.Before(c.CheckedAt):
		c.State = CheckPending
	}
	return c
}

func isExpiry(problem string) bool { return strings.HasPrefix(problem, expiredPrefix) }

func checkCall(address string) (*script.Call, error) {
	invalid := refusal.Settingf("check", "the check page must be a web address without a password, such as https://shop.example/account")
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.Contains(u.Host, "*") || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, invalid
	}
	s, err := script.Parse(fmt.Appendf(nil, checkSource, strings.TrimSuffix(u.Host, ":"+u.Port())))
	if err != nil {
		return nil, invalid
	}
	call, err := s.Bind("", nil, nil, script.WithURL(address))
	if err != nil {
		return nil, invalid
	}
	return call, nil
}

// setCheckURL also ends a pause that the old page caused, since no check of it would.
func setCheckURL(ctx context.Context, tx *store.Tx, name, address string) error {
	p, err := tx.Profile(ctx, name)
	if err != nil || p.Check.URL == address {
		return err
	}
	if address != "" {
		if _, err := checkCall(address); err != nil {
			return err
		}
	}
	if isExpiry(p.Paused) {
		if err := tx.ResumeProfile(ctx, name); err != nil {
			return err
		}
	}
	return tx.SetCheckURL(ctx, name, address)
}

// Check opens a profile's check page now. An expired login pauses the profile, and a working one ends such a pause.
// Neither is an error, nor is a site that gives no answer.
func (m *Manager) Check(ctx context.Context, name string) (Profile, error) {
	var begun store.Profile
	err := m.store.Update(ctx, func(tx *store.Tx) error {
		p, err := tx.LockedProfile(ctx, name)
		if err != nil {
			return err
		}
		if p.Check.URL == "" {
			return refusal.Settingf("check", "the profile %q has no check page: set one that only a logged-in visitor sees", name)
		}
		begun, err = tx.BeginCheck(ctx, name)
		return err
	})
	if err != nil {
		return Profile{}, err
	}
	found, err := m.finishCheck(ctx, begun)
	if err != nil {
		return Profile{}, err
	}
	p, err := m.Get(ctx, name)
	p.Check = describeCheck(found) // the stored one may be that of a later check
	return p, err
}

// CheckDue checks, one after another, the logins that are due and that no other process takes first.
func (m *Manager) CheckDue(ctx context.Context) error {
	due, err := m.store.DueChecks(ctx, checkTiming)
	if err != nil {
		return err
	}
	var errs []error
	for _, seen := range due {
		if err := m.checkUnlessTaken(ctx, seen); !store.IsNotFound(err) { // removed meanwhile
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (m *Manager) checkUnlessTaken(ctx context.Context, seen store.Profile) error {
	var begun store.Profile
	err := m.store.Update(ctx, func(tx *store.Tx) error {
		begun = store.Profile{}
		p, err := tx.LockedProfile(ctx, seen.Name)
		if err != nil || p.Check.URL == "" || !p.Check.CheckedAt.Equal(seen.Check.CheckedAt) {
			return err
		}
		begun, err = tx.BeginCheck(ctx, seen.Name)
		return err
	})
	if err != nil || begun.Name == "" {
		return err
	}
	_, err = m.finishCheck(ctx, begun)
	return err
}

func (m *Manager) finishCheck(ctx context.Context, begun store.Profile) (found store.LoginCheck, err error) {
	found = begun.Check
	if found.Problem, err = m.findProblem(ctx, begun.Name, found.URL); err != nil {
		return found, err
	}
	if found.Problem == "" {
		found.WorkedAt = found.CheckedAt
	}
	return found, m.store.Update(ctx, func(tx *store.Tx) error { return recordCheck(ctx, tx, begun.Name, found) })
}

// findProblem returns nothing if the login works. An error is this machine's.
func (m *Manager) findProblem(ctx context.Context, name, address string) (string, error) {
	call, err := checkCall(address)
	if err != nil {
		return "", err
	}
	profile, err := m.ForBrowser(ctx, name)
	if err != nil {
		return "", err
	}
	result, err := m.executor.Run(ctx, call, executor.Options{Profile: profile, Timeout: checkTimeout})
	failed, _ := errors.AsType[*script.Error](err)
	if err != nil && (failed == nil || task.IsFault(failed.Code)) {
		return "", err
	}
	return addressQuery.ReplaceAllString(judge(address, result.Page, failed), "$1"), nil
}

func judge(address string, page *executor.Page, failed *script.Error) string {
	if page == nil {
		page = &executor.Page{URL: address}
	}
	var code script.Code
	if failed != nil {
		code = failed.Code
	}
	arrived := code == "" || code == script.CodeOutOfScope
	switch {
	case page.Login, arrived && isLoginAddress(page.URL) && !isLoginAddress(address):
		return fmt.Sprintf("the login has expired: the site sent the check to its login page, %s", page.URL)
	case code == script.CodeBlocked:
		return fmt.Sprintf("the login has expired, or the site wants a person: %s answered HTTP %d", page.URL, page.Status)
	case code == script.CodeOutOfScope:
		return fmt.Sprintf("the login could not be checked: the check page led to another site, %s", page.URL)
	case code == script.CodeHTTPError, code == script.CodeRateLimited:
		return fmt.Sprintf("the login could not be checked: %s answered HTTP %d", page.URL, page.Status)
	case failed != nil:
		return fmt.Sprintf("the login could not be checked: %s", failed.Message)
	default:
		return ""
	}
}

func isLoginAddress(address string) bool {
	withoutQuery, _, _ := strings.Cut(address, "?")
	return loginAddress.MatchString(withoutQuery)
}

func recordCheck(ctx context.Context, tx *store.Tx, name string, found store.LoginCheck) error {
	p, err := tx.LockedProfile(ctx, name)
	if err != nil || !p.Check.CheckedAt.Equal(found.CheckedAt) { // a new login, page or check has come meanwhile
		return err
	}
	if err := tx.EndCheck(ctx, name, found.Problem); err != nil {
		return err
	}
	if found.Problem == "" && isExpiry(p.Paused) {
		return tx.ResumeProfile(ctx, name)
	}
	if !isExpiry(found.Problem) {
		return nil
	}
	if paused, err := tx.PauseProfile(ctx, name, found.Problem); !paused {
		return err
	}
	return tx.Announce(ctx, store.Notice{Kind: store.ProfilePaused, Subject: name, Failed: true, Text: found.Problem})
}

// welcomeLogin lets a profile's tasks go on with a new login, of which nothing is known yet.
func welcomeLogin(ctx context.Context, tx *store.Tx, name string) error {
	if err := tx.Lock(ctx, "login "+name); err != nil {
		return err
	}
	if err := tx.ForgetCheck(ctx, name); err != nil {
		return err
	}
	return tx.ResumeProfile(ctx, name)
}
