package examples_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func TestEveryExampleIsClean(t *testing.T) {
	t.Parallel()
	files, err := fs.Glob(examples.FS, "*.user.js")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no examples: %v", err)
	}
	for _, file := range files {
		s := parse(t, file)
		risks := slices.DeleteFunc(s.Risks(), func(r script.Risk) bool { return file == "checkout.user.js" && r.Kind == "navigation" }) // its very purpose
		if len(s.Problems) > 0 || len(risks) > 0 {
			t.Errorf("%s has problems %v and risks %v", file, s.Problems, risks)
		}
		for _, tool := range s.Tools {
			if problems := tool.PublishProblems(); len(problems) > 0 {
				t.Errorf("%s cannot be published: %q", file, problems)
			}
		}
	}
}

func TestProduct(t *testing.T) {
	t.Parallel()
	e := setup(t, "product.user.js", nil)

	result := e.succeeds(`{"productId":"A2"}`, "陶瓷茶杯 costs ¥39.50")
	wantJSON(t, result.Data, `{"id":"A2","title":"陶瓷茶杯","colour":"青瓷","price":39.5,"stock":14}`)
	result = e.succeeds(`{"productId":"A13"}`, "Flask M2 costs ¥83.40")
	wantJSON(t, result.Data, `{"id":"A13","title":"Flask M2","colour":"Indigo","price":83.4,"stock":0}`)

	e.fails(`{"productId":"nope"}`, script.CodeScriptError, "Product nope was not found")
	e.shop.RaiseRobotCheck()
	e.fails(`{"productId":"A1"}`, script.CodeBlocked, "person")
}

func TestSearch(t *testing.T) {
	t.Parallel()
	e := setup(t, "search.user.js", nil)

	result := e.succeeds(`{"keyword":"台灯"}`, `Read 52 of 52 products for "台灯"`)
	if len(result.Files) != 1 {
		t.Fatalf("%d files, want products.csv", len(result.Files))
	}
	csv := string(result.Files[0].Content)
	if !strings.HasPrefix(csv, "\uFEFF"+`"id","title","price"`+"\r\n"+`"A1","Desk lamp",129.9`+"\r\n") || strings.Count(csv, "\r\n") != 53 {
		t.Errorf("not a header and 52 lamps:\n%s", csv)
	}
	wantProgress(t, result, 5)

	e.succeeds(`{"keyword":"lamp","maxPages":2}`, `Read 24 of 52 products for "lamp"`)
	result = e.succeeds(`{"keyword":"piano"}`, `Nothing matches "piano"`)
	wantJSON(t, result.Data, `{"total":0,"complete":true,"products":[]}`)
}

func TestOrders(t *testing.T) {
	t.Parallel()
	e := setup(t, "orders.user.js", nil)
	e.fails(`{}`, script.CodeBlocked, "Not logged in")

	e.logIn()
	e.succeeds(`{}`, "Found 3 orders")
	result := e.succeeds(`{"status":"shipped"}`, "Found 1 order")
	wantJSON(t, result.Data, `{"orders":[{"id":"2026031500000003","date":"2026-03-29","status":"shipped","total":249}]}`)
}

func TestAPISearch(t *testing.T) {
	t.Parallel()
	e := setup(t, "api-search.user.js", nil)

	result := e.succeeds(`{"keyword":"台灯","limit":2}`, `48 in stock for "台灯", from ¥129.90`)
	wantJSON(t, result.Data, `{"inStock":48,"products":[
		{"id":"A1","title":"Desk lamp","colour":"Persimmon","price":129.9,"stock":7},
		{"id":"A162","title":"Desk lamp M24","colour":"Celadon","price":129.9,"stock":42}]}`)
	wantProgress(t, result, 5)

	e.succeeds(`{"keyword":"piano"}`, `Nothing in stock matches "piano"`)
	e.shop.RaiseRobotCheck()
	e.fails(`{"keyword":"lamp"}`, script.CodeBlocked, "HTTP 403")
}

func wantProgress(t *testing.T, result *executor.Result, pages float64) {
	t.Helper()
	if got := result.Progress; got == nil || got.Current != pages || got.Total != pages {
		t.Errorf("progress ended at %v, want %v of %[2]v", got, pages)
	}
}
