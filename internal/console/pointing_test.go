package console

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/demoshop"
)

func (p *person) awaitColumns(names string) {
	p.t.Helper()
	p.await(`(names) => [...document.querySelectorAll('#picked input')].map((input) => input.value).join() === names`, names)
}

func (p *person) openLive(address string) {
	p.find("#address").MustSelectAllText().MustInput(address).MustType(input.Enter)
}

// inspectAsItIs checks a page that cannot be loaded again, at both widths.
func (p *person) inspectAsItIs(name string) {
	for _, width := range []int{375, 1280} {
		p.resize(width, 800)
		p.inspect(fmt.Sprint(name, "-", width), false)
	}
}

// aimAt moves over the page with an arrow key until it has reached a text.
func (p *person) aimAt(text string) {
	p.t.Helper()
	p.find("#pointer").MustFocus()
	for range 40 {
		p.tab().MustEval(`() => { document.querySelector('#advice').textContent = ''; }`)
		p.page.Keyboard.MustType(input.ArrowRight)
		p.await(`() => document.querySelector('#advice').textContent`)
		if strings.Contains(p.find("#advice").MustText(), text) {
			return
		}
	}
	p.t.Fatalf("the arrow key did not reach %q", text)
}

func TestFromPointingToAWorkbook(t *testing.T) {
	s := setup(t)
	s.work()
	p := s.signedIn()
	loginX, loginY := p.placeInShop("/login", "#username")
	cardX, cardY := p.placeInShop("/search", ".card img")
	p.press("New script from a page")
	p.fill("Its name", "我的店")
	p.openLive(shop + "/search")
	p.sees("follows the control with the purple frame: Next")

	// The card is a link, which a click that reached the page would follow.
	p.press("Add a column")
	p.clickLive(cardX, cardY)
	p.sees("nothing there that you do not have already")
	p.press("Pick the pager")
	p.clickLive(cardX, cardY)
	p.sees("That is not a pager.")
	p.awaitLiveAddress(shop + "/search")
	p.inspectAsItIs("pointing-cards")

	p.press("Use the page")
	p.openLive(shop + "/search?page=2")
	p.sees("seems not to be the list's first page")
	p.openLive(shop + "/orders")
	p.await(`() => document.querySelector('#address').value.includes('/login') && document.querySelector('#choice-form').hidden`)
	p.showsShop()
	p.clickLive(loginX, loginY)
	p.page.Keyboard.MustType([]input.Key(demoshop.Username)...).MustType(input.Tab)
	p.page.MustInsertText(demoshop.Password)
	p.page.Keyboard.MustType(input.Enter)
	p.awaitColumns("Order,Date,Products,Status,Total")

	p.find("#picked input").MustSelectAllText().MustInput("订单号")
	p.find(`[aria-label="Drop the column: Date"]`).MustClick()
	p.press("Add a column")
	p.aimAt("×")
	p.page.Keyboard.MustType(input.ArrowRight, input.Enter, input.Enter)
	p.awaitColumns("订单号,Products,Status,Total,Products 2,Products link")
	p.press("Only this page")
	p.press("Try the script")
	p.sees("Review and install")
	p.inspectAsItIs("pointing-tried")
	p.press("Review and install")
	p.press("Approve and install")
	p.sees("Run it now, or put it on a schedule.")
	expect(t, "the chosen profile", p.find("#profile").MustProperty("value"), "我的店")
	p.press("Run")

	downloaded := p.browser.Timeout(patience).MustWaitDownload()
	p.press("Download for Excel")
	book, err := excelize.OpenReader(bytes.NewReader(downloaded()))
	s.check(err)
	rows, err := book.GetRows(book.GetSheetName(0))
	s.check(err)
	expect(t, "the rows", len(rows), 4)
	expect(t, "the first order", strings.Join(rows[1], ","), "2026031500000003,1 × 蓝牙音箱,shipped,¥249.00,蓝牙音箱,"+shop+"/product/A5")
	expect(t, "the header", strings.Join(rows[0], ","), "订单号,Products,Status,Total,Products 2,Products link")
}

func TestAChoiceThatMakesNoScriptIsRefused(t *testing.T) {
	s := setup(t)
	const values = `{"url":"` + shop + `/product/A1","values":[{"name":"a","selector":"h1"}%s]}`
	for want, fields := range map[string][]string{
		"nothing is picked yet":      {"choice", "{}"},
		"two columns are named":      {"choice", fmt.Sprintf(values, `,{"name":" a "}`)},
		"cannot name an input field": {"choice", fmt.Sprintf(values, ""), "part", "1", "field", "a}\n// @match *"},
		"no such part":               {"choice", fmt.Sprintf(values, ""), "part", "3", "field", "id"},
	} {
		s.post("/scripts/from-page", fields...).is(http.StatusUnprocessableEntity, want)
	}
	expect(t, "the tasks", len(s.tasks()), 0)
}
