package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/retryafter"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

// task is one call of Run.
type task struct {
	config  *Config
	call    *script.Call
	options Options
	// program is set once the options have been checked.
	program  inject.Program
	redactor *redact.Redactor
	journal  journal
	result   Result
	// values is nil unless the script keeps some.
	values *valueKeeper

	// injected is set once any of the script's code may have run. After that there is no second attempt.
	injected bool
	freshTab bool

	// These belong to the current attempt.
	tab *tab
	// host is the tab in which the script runs. Only in driver mode is it another than tab.
	host *tab
	// driven is the tab of the page, also while the task follows the host.
	driven *tab
	// driver is nil unless the script uses the Feedwright global.
	driver    *driver
	nav       navigation
	prepared  int // the number of the document that already has its shim
	run       scriptRun
	fetches   *fetches
	tap       *tapping
	downloads downloads
	clicks    clickRequests
	asked     askedPages
	// onLoginPage is set by judgePage.
	onLoginPage bool

	// turns counts the calls of Feedwright.nextPage, and state is the last one's.
	turns int
	state []byte

	attached attachments
}

func (o Options) check(s *script.Script) error {
	if want := len(s.Requires); want != len(o.Libraries) {
		return failure(script.CodeInvalidScript, "the script has %d @require lines, and Options.Libraries holds %d", want, len(o.Libraries))
	}
	if err := (profiles.Settings{Timezone: o.Timezone}).Validate(); err != nil {
		return failure(script.CodeInvalidInput, "%v", err)
	}
	if p := o.Profile; p != nil {
		if p.Name == "" || p.Store == nil {
			return failure(script.CodeInvalidInput, "a profile needs a name and a store: make it with profiles.New")
		}
		if err := p.Settings.Validate(); err != nil {
			return failure(script.CodeInvalidInput, "profile %q: %v", p.Name, err)
		}
	}
	return nil
}

func (o Options) program(s *script.Script) inject.Program {
	program := inject.Program{{Name: o.FileName, Source: []byte(s.Source)}}
	for i, source := range o.Libraries {
		program = append(program, inject.File{Name: s.Requires[i].Location, Source: source})
	}
	return program
}

func newTask(config *Config, call *script.Call, options Options) *task {
	t := &task{config: config, call: call, options: options, redactor: redact.New(call.Secrets()...).WithFields(call.SecretFields()...)}
	t.journal = journal{redactor: t.redactor, onEvent: options.OnEvent}
	return t
}

// offscreen reports whether the tab that the task follows is a sandbox.
func (t *task) offscreen() bool {
	return t.call.Script.Mode == script.ModeOffscreen || (t.tab != nil && t.tab.kind.sandbox)
}

// attempt takes the task through one tab, and leaves the browser as the next task needs it.
func (t *task) attempt(ctx context.Context, b *browser) error {
	t.tap = newTapping(ctx, t.options.Tap)
	defer t.tap.end()
	id, reused, err := t.takeTab(ctx, b)
	if err != nil {
		return err
	}
	defer id.leave()
	if t.tab.kind.tap != nil {
		b.prepareSpare(id)
	}
	if t.host, t.driven = t.tab, t.tab; t.driving() {
		if t.host, reused, err = t.takeHost(ctx, b); err != nil {
			t.tab.close()
			return err
		}
		defer t.host.kind.identity.leave()
		defer func() { t.releaseHost(b) }()
	}
	if t.driver = nil; usesPage(t.call.Script, t.program) {
		t.driver = newDriver(ctx, t, t.tab, t.host)
	}
	t.nav, t.run, t.prepared = navigation{frame: t.tab.frame()}, scriptRun{}, 0
	t.asked = askedPages{certain: []string{t.call.URL}}
	t.fetches = newFetches(ctx, id.client, t.call.Script, t.host, t.tab.events, t.tap)
	t.downloads = downloads{active: map[string]download{}}

	stopSaving := id.keepInStep(ctx, t.tab)
	err = t.drive(ctx, reused)
	if t.values != nil && ctx.Err() != nil {
		t.catchUp() // for the values that it set last
	}
	lost := stopSaving()

	if t.driver != nil {
		t.driver.end()
	}
	t.tab.dialogAnswer.Store(nil)
	t.downloads.end(t.tab)
	t.result.RetryAfter = t.fetches.end()
	cancelled := errors.Is(ctx.Err(), context.Canceled)
	ctx = context.WithoutCancel(ctx)
	if !cancelled {
		err = t.judgePage(ctx, err)
	}
	if t.options.Inspect != nil && !cancelled && t.injected && !t.offscreen() && isWeb(t.nav.document.url) {
		err = cmp.Or(err, t.inspect(ctx))
	}
	ctx, cancel := context.WithTimeout(ctx, browserTimeout)
	defer cancel()
	if err == nil {
		t.saveLogin(ctx, id, t.tab, lost)
		t.tap.tellCookies(id)
		t.releaseTab(b)
		return nil
	}
	if !t.offscreen() && !cancelled && t.nav.documents > 0 {
		t.gatherEvidence(ctx)
	}
	t.tab.close()
	t.saveLogin(ctx, id, nil, lost)
	t.tap.tellCookies(id)
	return err
}

// takeTab gives the task a tab, whose identity has the profile's latest login and must be left.
func (t *task) takeTab(ctx context.Context, b *browser) (id *identity, reused bool, err error) {
	key, purpose := b.keyFor(t.options.Profile, t.options.Tap), purposeOf(t.call, t.program, t.options)
	key.mobile = t.options.Mobile
	key.settings.Timezone = cmp.Or(key.settings.Timezone, t.options.Timezone)
	var pageTap *tapping
	t.tab = nil
	if !t.offscreen() {
		pageTap = t.tap
	}
	if !t.freshTab && pageTap == nil && !t.driving() {
		t.tab = b.reuse(ctx, key, purpose, t.call.URL)
	}
	if reused = t.tab != nil; reused {
		id = t.tab.kind.identity
	} else if id, err = b.identityFor(key, t.options.Profile); err != nil {
		return nil, false, err
	}
	if err := t.setUpTab(ctx, tabKind{tabPurpose: purpose, identity: id, tap: pageTap}); err != nil {
		if t.tab != nil {
			t.tab.close()
		}
		id.leave()
		return nil, false, err
	}
	return id, reused, nil
}

// setUpTab brings the login up to date, and opens a tab unless the task has one.
func (t *task) setUpTab(ctx context.Context, kind tabKind) error {
	if err := kind.identity.pull(ctx); err != nil {
		return err
	}
	if t.tab == nil {
		within, err := kind.identity.contextFor(t.call.Script.Mode)
		if err != nil {
			return err
		}
		if t.tab, err = kind.identity.openTab(ctx, within, kind); err != nil {
			return err
		}
	}
	if t.offscreen() {
		return nil
	}
	session := maps.Clone(kind.identity.sessionStorage())
	maps.DeleteFunc(session, func(origin string, _ map[string]string) bool {
		return origin != kind.origin && !mayFetch(t.call.Script, origin)
	})
	return errors.Join(t.tab.seedSession(ctx, session), t.tab.bypassKnownWorkers(ctx))
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

func (t *task) releaseTab(b *browser) {
	if t.tab.kind.tap != nil || t.driving() || t.tab.unwipeable.Load() || t.moved() || t.nav.leaving() {
		t.tab.close()
		return
	}
	b.park(t.tab)
}

// saveLogin warns of what cannot be kept, and of what earlier saves have lost. answering is nil if the tab is closed.
func (t *task) saveLogin(ctx context.Context, id *identity, answering *tab, lost []string) {
	blank := &blankPages{identity: id}
	defer blank.close()
	if answering != nil {
		answering.noteDeletions(ctx)
	}
	notes, err := id.push(ctx, storageReader{answering, blank})
	if err != nil && t.injected {
		t.warn("changes to the login of profile %q were not saved: %v", id.key.profile, err)
	}
	for _, note := range slices.Compact(slices.Sorted(slices.Values(append(lost, notes...)))) {
		t.warn("%s", note)
	}
}

func (t *task) warn(format string, args ...any) {
	t.result.Warnings = append(t.result.Warnings, fmt.Sprintf(format, args...))
}

// namedOnGlobal finds window.SellerFeeds and its kin. In the main world the page would see such
// a property too, so only a script that looks for one gets it.
var namedOnGlobal = regexp.MustCompile("[.'\"`](SellerFeeds|Feedwright)\\b")

// conclude masks what is left to mask, and gives the error its code.
func (t *task) conclude(err error) (*Result, error) {
	result := &t.result
	result.Logs, result.Progress = t.journal.lines(), t.journal.progress
	for _, f := range t.attached.files {
		result.AddFile(f)
	}
	result.Message = t.redactor.Text(result.Message)
	if page := t.nav.document.response; page.url != "" && !t.offscreen() {
		result.Page = &Page{URL: t.redactor.Text(page.url), Status: page.status, Login: t.onLoginPage}
		result.RetryAfter = max(result.RetryAfter, retryafter.Parse(page.retryAfter))
	}
	for i, warning := range result.Warnings {
		result.Warnings[i] = t.redactor.Text(warning)
	}
	if err == nil || errors.Is(err, context.Canceled) {
		return result, err
	}
	failed := t.classify(err)
	failed.Message = cut(t.redactor.Text(failed.Message), maxLineSize)
	failed.Stack = cut(t.redactor.Text(failed.Stack), maxLineSize)
	return result, failed
}
