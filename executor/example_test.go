package executor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<h1>Desk lamp</h1>")
	}))
	defer shop.Close()

	s, err := script.Parse([]byte(`// ==UserScript==
// @name   Title
// @match  http://shop.example/*
// @sellerfeeds-entry-url http://shop.example/product/{input.id}
// @sellerfeeds-tool {"name":"title","inputSchema":{"type":"object","properties":{"id":{"type":"string"}}}}
// ==/UserScript==
SellerFeeds.onTask(({ input }) => {
  SellerFeeds.log('reading ' + input.id);
  return { data: { title: document.querySelector('h1').textContent } };
});`))
	if err != nil {
		panic(err)
	}
	call, err := s.Bind("title", json.RawMessage(`{"id":"A1"}`), nil)
	if err != nil {
		panic(err)
	}

	ex, err := executor.New(executor.Config{HostMap: map[string]string{"shop.example": shop.Listener.Addr().String()}})
	if err != nil {
		panic(err)
	}
	defer ex.Close()
	result, err := ex.Run(context.Background(), call, executor.Options{OnEvent: func(e executor.Event) {
		if e.Log != nil {
			fmt.Println(e.Log.Message)
		}
	}})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Page.URL, string(result.Data))
	// Output:
	// reading A1
	// http://shop.example/product/A1 {"title":"Desk lamp"}
}
