package console

import (
	"context"
	"os"
	"regexp"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/feedwright/feedwright/executor"
)

// person uses the console in a browser of their own, which no code of Feedwright's drives.
type person struct {
	*service
	browser *rod.Browser
	page    *rod.Page
}

// watchForTrouble notes, in every page, each uncaught error and each thing that the CSP stopped.
const watchForTrouble = `
	const note = (text) => sessionStorage.setItem('trouble', (sessionStorage.getItem('trouble') ?? '') + location.pathname + ': ' + text + '\n');
	addEventListener('error', (event) => note(event.message));
	addEventListener('securitypolicyviolation', (event) => note(event.violatedDirective + ' ' + event.blockedURI));
	window.confirm = () => true;`

// browserPath asks only once, since the answer costs a browser's start.
var browserPath = sync.OnceValues(func() (string, error) {
	finder, err := executor.New(executor.Config{})
	if err != nil {
		return "", err
	}
	defer finder.Close()
	found, err := finder.Start(context.Background())
	return found.Path, err
})

func (s *service) person() *person {
	if testing.Short() {
		s.t.Skip("'make test-long' runs the console in a browser")
	}
	path, err := browserPath()
	s.check(err)
	launch := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0 || os.Getenv("FEEDWRIGHT_NO_SANDBOX") != "").
		Delete("disable-features").Delete("disable-site-isolation-trials")
	life, end := context.WithCancel(context.Background())
	address, err := launch.Launch()
	s.t.Cleanup(func() {
		end()
		launch.Kill()
		launch.Cleanup()
	})
	s.check(err)
	p := &person{service: s}
	p.browser = rod.New().Context(life).ControlURL(address).NoDefaultDevice().WithPanic(func(failure any) {
		s.t.Fatalf("%v\n%s\non the page:\n%s", failure, debug.Stack(), p.text())
	}).MustConnect()
	p.page = p.browser.MustPage()
	p.page.MustEvalOnNewDocument(watchForTrouble)
	p.resize(1280, 800)
	s.t.Cleanup(func() {
		if trouble, err := p.tab().Eval(`() => sessionStorage.getItem('trouble') ?? ''`); err == nil && trouble.Value.Str() != "" {
			s.t.Errorf("in the browser:\n%s", trouble.Value.Str())
		}
	})
	return p
}

// signedIn is a person who has followed the one-time link.
func (s *service) signedIn() *person {
	p := s.person()
	p.open(SignInPath(token))
	return p
}

// tab limits the wait for one step.
func (p *person) tab() *rod.Page { return p.page.Timeout(patience) }

func (p *person) text() string {
	text, err := p.tab().Eval(`() => location.href + '\n' + document.body.innerText`)
	if err != nil {
		return err.Error()
	}
	return text.Value.Str()
}

func (p *person) resize(width, height int) { p.tab().MustSetViewport(width, height, 1, false) }

func (p *person) open(path string) { p.tab().MustNavigate(p.url + path).MustWaitLoad() }

// await waits, across navigations and swaps, until a function is true in a page that has loaded and settled.
func (p *person) await(function string, args ...any) {
	p.t.Helper()
	settled := `(...args) => document.readyState === 'complete' && !document.querySelector('.htmx-settling, .htmx-swapping') && !!(` + function + `)(...args)`
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	for p.page.Context(ctx).Wait(rod.Eval(settled, args...)) != nil {
		if ctx.Err() != nil {
			p.t.Fatalf("still waiting for %s with %v on:\n%s", function, args, p.text())
		}
	}
}

func (p *person) sees(text string) {
	p.t.Helper()
	p.await(`(text) => document.body.innerText.includes(text)`, text)
}

func (p *person) find(selector string) *rod.Element { return p.tab().MustElement(selector) }

// press uses the link, button or tab with a label. The click is the element's own, since a poll may replace it at any moment.
func (p *person) press(label string) {
	p.t.Helper()
	p.await(`(label) => {
		const target = [...document.querySelectorAll('main :is(a, button, summary, label)')].find((e) => e.innerText.trim() === label && e.checkVisibility() && !e.disabled);
		target?.click();
		return target;
	}`, label)
}

func (p *person) field(label string) *rod.Element {
	p.t.Helper()
	const find = `(pattern) => [...document.querySelectorAll('label')].find((e) => new RegExp(pattern).test(e.innerText) && e.checkVisibility())?.control`
	pattern := `^` + regexp.QuoteMeta(label) + `\b`
	p.await(find, pattern)
	return p.tab().MustElementByJS(find, pattern)
}

func (p *person) fill(label, text string) {
	p.t.Helper()
	field := p.field(label)
	field.MustEval(`() => this.select()`)
	field.MustInput(text)
}

func (p *person) choose(label, option string) {
	p.t.Helper()
	p.field(label).MustSelect(option)
}

// clickLive clicks in the live view, at fractions of its width and height.
func (p *person) clickLive(x, y float64) {
	p.await(`() => !document.querySelector('#picture').hidden`)
	box := p.find("#picture").MustScrollIntoView().MustShape().Box()
	p.check(p.page.Mouse.MoveTo(proto.Point{X: box.X + x*box.Width, Y: box.Y + y*box.Height}))
	p.check(p.page.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

func (p *person) awaitLiveAddress(address string) {
	p.t.Helper()
	p.await(`(address) => document.querySelector('#address').value === address`, address)
}
