package examples_test

import (
	"slices"
	"testing"

	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/script"
)

func TestDesk(t *testing.T) {
	t.Parallel()
	e := setup(t, "desk.user.js", nil)
	e.fails(`{}`, script.CodeBlocked, "login")

	e.logIn()
	result := e.succeeds(`{"deleteSale":"7615917337495251232"}`, "Exported 2 sales")
	wantJSON(t, result.Data, `{"ids":["7615917337495251231","7615917337495251233"]}`)
	var names []string
	for _, file := range result.Files {
		names = append(names, file.Name)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"sales.csv", "statement.csv"}) {
		t.Errorf("the files are %q", names)
	}

	e.script.Dialogs = ""
	e.fails(`{"deleteSale":"7615917337495251231"}`, script.CodeDialog, "Delete sale")
	e.succeeds(`{}`, "Exported 2 sales")
}

func TestAScriptThatChecksNothingMeetsTheShop(t *testing.T) {
	t.Parallel()
	e := setup(t, "product.user.js", nil)
	var err error
	e.script, err = script.Parse([]byte(`// ==UserScript==
// @name Heading
// @match http://` + demoshop.Host + `/*
// @sellerfeeds-entry-url {input.url}
// ==/UserScript==
SellerFeeds.onTask(() => ({ message: document.querySelector('.price, h1:not(#deal h1)').textContent }));`))
	if err != nil {
		t.Fatal(err)
	}
	at := func(path string) string { return `{"url":"http://` + demoshop.Host + path + `"}` }

	e.fails(at("/product/nope"), script.CodeHTTPError, "404")
	e.fails(at("/desk/forecast"), script.CodeHTTPError, "500")
	e.fails(at("/orders"), script.CodeBlocked, "login")

	e.logIn()
	e.succeeds(at("/seller"), "Seller's desk") // after a meta refresh and a 503
	e.succeeds(at("/deal"), "¥129.89")
	e.succeeds(at("/deal"), "¥129.88")
}
