package authoring_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/script"
)

// pointer is a person who points with the keyboard in a live view.
type pointer struct {
	t        *testing.T
	gestures chan executor.Gesture
	answers  chan json.RawMessage
	chosen   *authoring.Pointed
}

func openToPoint(t *testing.T, a *app.App, address string) *pointer {
	p := &pointer{t, make(chan executor.Gesture), make(chan json.RawMessage, 1), &authoring.Pointed{}}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, err := a.Logins.LogInLive(t.Context(), "shop", address, executor.Viewer{
			Gestures: p.gestures, OnPicture: func([]byte) {}, OnState: func(executor.ViewState) {}, OnPointed: func(answer json.RawMessage) { p.answers <- answer },
		}, nil)
		if err != nil {
			t.Error(err)
		}
		close(p.answers)
	}()
	t.Cleanup(func() { <-ended })
	return p
}

func (p *pointer) ask(ask, key string) *authoring.Pointed {
	question, err := json.Marshal(map[string]any{"ask": ask, "key": key, "list": p.chosen.List, "values": p.chosen.Values})
	check(p.t, err)
	select {
	case p.gestures <- executor.Gesture{Action: executor.GesturePoint, Question: question}:
	case <-p.answers:
		p.t.Fatal("the view has ended")
	}
	return authoring.ReadPointed(<-p.answers)
}

// pick moves on to the element that has a text, which may be yet to come.
func (p *pointer) pick(ask, text string) {
	p.t.Helper()
	for tries, key, last := 0, "Home", ""; last != text; tries++ {
		if tries == 5000 {
			p.t.Fatalf("the page does not show %q", text)
		}
		aimed := p.ask("aim", key).Aimed
		if key = "ArrowRight"; aimed == last && tries%50 == 49 {
			key = "Home"
		}
		last = aimed
	}
	if p.chosen = p.ask(ask, "Enter"); p.chosen.Note != "" {
		p.t.Fatalf("pointing at %q: %s", text, p.chosen.Note)
	}
}

func TestADetailPagesScriptFindsItsValuesByTheirLabels(t *testing.T) {
	t.Parallel()
	const page = `<h1>Order #</h1><div id="facts"><dl>EXTRA<dt>Status</dt><dd>Paid #</dd><dt>Shop</dt><dd><a href="/shop/#">Crane #</a></dd></dl></div>
		<table><tr>CELLS<td>运费</td><td>#.50</td></tr></table><p>备注：急件 #</p><p><b>Weight:</b> # kg</p>
		<section class="buyer"><span class="label">Name</span><span>Ann #</span></section><section class="seller"><span class="label">Name</span><span>Bo #</span></section>`
	site := serve(t, func(_ http.ResponseWriter, r *http.Request) string {
		id := r.URL.Query().Get("orderNo")
		html := strings.ReplaceAll(page, "#", id)
		switch id {
		case "008": // its values have other places, and one comes late
			return strings.NewReplacer("EXTRA", "<dt>Coupon</dt><dd>None</dd>", "CELLS", "<td>税</td><td>1</td>", "Paid 008", "-").Replace(html) +
				`<script>setTimeout(() => { document.querySelectorAll('dd')[1].textContent = 'Paid 008'; }, 700)</script>`
		case "009":
			html = strings.Replace(html, "Status", "Coupon", 1)
		}
		return strings.NewReplacer("EXTRA", "", "CELLS", "").Replace(html)
	})
	a := newApp(t)
	p := openToPoint(t, a, site+"v2/order?orderNo=007&tab=1")
	for _, text := range []string{"Order 007", "Status", "Crane 007", "Crane 007", "007.50", "备注：急件 007", "Weight: 007 kg", "Bo 007"} {
		p.pick("value", text)
	}
	written, err := a.Authoring.WritePointed(t.Context(), authoring.PointedScript{Choice: p.chosen.Choice, Name: "Order", Profile: "shop", Part: 1, Field: p.chosen.Parts[0].Field})
	check(t, err)
	if review, err := a.Scripts.ReviewPasted(t.Context(), written.Source); err != nil || len(review.Warnings) > 0 {
		t.Errorf("the review finds problems: %+v, %v", review, err)
	}
	want := `{"title":"Order #","Status":"Paid #","Shop":"Crane #","Shop link":"` + site + `shop/#","运费":"#.50","备注":"急件 #","Weight":"# kg","Name":"Bo #"}`
	if got := string(written.Report.Data); got != strings.ReplaceAll(want, "#", "007") {
		t.Fatalf("the try gave %s, %v with:\n%s", got, written.Report.Error, written.Source)
	}
	if other := run(t, a, written.Source, `{"orderNo":"008"}`); string(other.Data) != strings.ReplaceAll(want, "#", "008") {
		t.Errorf("another order gave %s, %v", other.Data, other.Error)
	}
	hurried := strings.Replace(string(written.Source), "VALUES_PATIENCE_MS = 15000", "VALUES_PATIENCE_MS = 300", 1)
	if changed := run(t, a, []byte(hurried), `{"orderNo":"009"}`); changed.Error == nil || !strings.Contains(changed.Error.Message, `"Status" is gone`) {
		t.Errorf("an order without a status gave %s, %v", changed.Data, changed.Error)
	}
}

func TestAListAndAPagerThatWereNotOfferedCanBePointedAt(t *testing.T) {
	t.Parallel()
	site := serve(t, func(_ http.ResponseWriter, r *http.Request) string {
		table := `<table><tr><th>A</th><th>B</th></tr>` + repeat(1, 9, `<tr><td>a#</td><td>b#</td></tr>`) + `</table>`
		if r.URL.RawQuery != "" {
			return table + `<ul class="notes">` + repeat(3, 3, `<li>Note #</li>`) + `</ul>`
		}
		return table + `<ul class="notes">` + repeat(1, 2, `<li>Note #</li>`) + `</ul><div><a href="?2">Onward</a> <a href="/help">Help</a></div>`
	})
	a := newApp(t)
	p := openToPoint(t, a, site)
	p.pick("list", "Note 2")
	p.pick("pager", "Onward")
	written, err := a.Authoring.WritePointed(t.Context(), authoring.PointedScript{Choice: p.chosen.Choice, Profile: "shop"})
	check(t, err)
	if got := string(written.Report.Data); got != `{"records":[{"text":"Note 1"},{"text":"Note 2"},{"text":"Note 3"}]}` {
		t.Errorf("the try gave %s, %v", got, written.Report.Error)
	}
}

func TestTheLikeliestPartOfAnAddressIsFirst(t *testing.T) {
	for address, want := range map[string]string{
		"https://shop.example/item/1005.html?lang=en":          "id=1005",
		"https://shop.example/v2/item.htm?itemId=7&spm=a1.2":   "itemId=7",
		"https://shop.example:8080/#/orders/SO%201/detail":     "id=SO 1",
		"https://shop.example/app#/detail?q=%E8%8C%B6+2&x=%D6": "q=茶 2",
	} {
		if first := authoring.AddressParts(address)[0]; fmt.Sprint(first.Field, "=", first.Text) != want {
			t.Errorf("%s: got %+v, want %s", address, first, want)
		}
	}
}

func FuzzAddressParts(f *testing.F) {
	f.Add("https://shop.example/a/{b}.html?id=1&x=%zz#/c?d=e")
	f.Fuzz(func(t *testing.T, address string) {
		for i := range authoring.AddressParts(address) {
			source, err := authoring.ValuesPlan{URL: address, Values: []authoring.Value{{Name: "a"}}, Part: i + 1, Field: "id"}.Script()
			check(t, err)
			if s, err := script.Parse(source); err == nil && strings.Count(s.EntryURL, "{input.") != 1 {
				t.Errorf("%q gave the entry URL %q", address, s.EntryURL)
			}
		}
	})
}
