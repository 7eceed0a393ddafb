package authoring_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/script"
)

var furniture = `<nav><ul>` + repeat(1, 12, `<li><a href="/section#">Section #</a> <span class="badge">#</span>`) + `</ul></nav>`

func TestAPagesListIsFound(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	for name, c := range map[string]struct{ html, want string }{
		"a table beside a longer menu": {
			furniture + `<table id="orders"><tr><th><input type=checkbox><th>Id ▲<th>Paid<th>Paid` +
				repeat(1, 3, `<tr><td><input type=checkbox><td>00#<td><img alt=yes src="data:," style="display: block; width: 9px"><td>#.50<span hidden>!</span>`) + `<tfoot><tr><td><td>Total<td><td>9</table>`,
			`3 × #orders > tbody > tr:not(:first-child): Id=001 Paid=yes Paid 2=1.50`,
		},
		"a header and a body apart, with generated classes": {
			`<div class="grid css-1x2y3z"><div class="head"><table><thead><tr><th>订单号<th>金额<th class=gutter></table></div>` +
				`<div class="body"><table class="sc-bdVaJa"><tbody>` + repeat(1, 4, `<tr class="row-#"><td>761591733749525123#<td>¥#`) + `<tr><td colspan=2>Loading</table></div></div>`,
			`4 × div.body > table > tbody > tr: 订单号=7615917337495251231 金额=¥1`,
		},
		"merged cells": {
			`<table><thead><tr><th rowspan=2>Order<th colspan=2>Item<tr><th>Name<th>Count<tbody><tr><td rowspan=2>A<td>Lamp<td>1<tr><td>Desk<td>2</table>`,
			`2 × body > table > tbody > tr: Order=A Name=Lamp Count=1`,
		},
		"a grid of roles": {
			`<div role=grid class=stock><div role=row><span role=columnheader>Sku</span><span role=columnheader>Left</span></div><div class=rows>` +
				repeat(1, 3, `<div role=row><span role=gridcell>S#</span><span role=gridcell>#</span></div>`) + `</div></div>`,
			`3 × div.rows > div[role=row]: Sku=S1 Left=1`,
		},
		"cards in the rows of a grid": {
			furniture + `<main>` + repeat(1, 2, `<div class=row>`+strings.ReplaceAll(repeat(1, 3, `<div class="Card_item__3xK9a"><a href="/p/@#"><h3>Lamp @#</h3></a>`+
				`<p>Price: <span class="css-9z8y7x">@#</span></p><button>Buy</button></div>`), "@", "#")+`</div>`) + `</main>`,
			`6 × div.row > div[class*="Card_item_"]: link=/p/11 title=Lamp 11 Price=11`,
		},
		"cards whose parts vary": {
			`<ul id=goods><li><b class=name>Lamp</b><i class=paid>paid</i><a class=tag>x</a><a class=tag>y</a>` +
				`<li><s class=sale>-5%</s><b class=name>Desk</b><i class=open>open</i><a class=tag>z</a><li><b class=name>Bed</b><i class=paid>paid</i></ul>`,
			`3 × #goods > li: name=Lamp tag=x, y sale=-5% text=paid`,
		},
		"rows of divs under a drawn header": {
			`<style>.line, .top { display: flex } span { width: 100px }</style><div class=top><span>Name</span><span>City</span></div><div id=people>` +
				repeat(1, 3, `<div class=line><span>N#</span><span>C#</span></div>`) + `</div>`,
			`3 × #people > div.line: Name=N1 City=C1`,
		},
		"records whose only class is their state": {
			`<div id=orders>` + repeat(1, 2, `<div class=paid><b>A#</b><i>¥#</i></div><div class=owed><b>B#</b><i>¥#</i></div>`) + `<div class=note>End</div></div>`,
			`4 × #orders > div: text=A1 price=¥1`,
		},
		"a shadow root within a frame": {
			`<iframe id=main width=900 srcdoc="<x-list><template shadowrootmode=open><table><thead><tr><th>Id<tbody><tr><td>1<tr><td>2</table></template></x-list>"></iframe>`,
			`2 × #main >> x-list >> table > tbody > tr: Id=1`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address := serveOne(t, c.html)
			list := planFor(t, a, address).List
			parts := []string{fmt.Sprintf("%d × %s:", list.Count, list.Selector)}
			for _, column := range list.Columns {
				parts = append(parts, column.Name+"="+strings.Replace(column.Sample, address, "/", 1))
			}
			if got := strings.Join(parts, " "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAPageWithoutAListSaysSo(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	for html, want := range map[string]script.Code{
		furniture + `<h1>About us</h1>` + repeat(1, 9, `<p>Paragraph <b>#</b>.`) + `<ul><li>One<li>Two<li>Three</ul>`: authoring.CodeNoList,
		`<form><input name=user><input type=password><button>Log in</button></form>`:                                  script.CodeBlocked,
	} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			_, err := a.Authoring.PlanList(t.Context(), "", authoring.Page{URL: serveOne(t, html)})
			if failure, _ := errors.AsType[*script.Error](err); failure == nil || failure.Code != want {
				t.Errorf("got %v", err)
			}
		})
	}
}
