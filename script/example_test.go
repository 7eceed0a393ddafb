package script_test

import (
	"fmt"
	"log"

	"github.com/feedwright/feedwright/script"
)

const search = `// ==UserScript==
// @name     Search
// @match    https://shop.example/*
// @connect  api.example
// @sellerfeeds-entry-url https://shop.example/search?q={input.query}&page={input.page}
// @sellerfeeds-tool {"name":"search","inputSchema":{"type":"object","required":["query"],"properties":{"query":{"type":"string"},"page":{"type":"integer","default":1},"apiKey":{"type":"string"}}}}
// ==/UserScript==
SellerFeeds.onTask(() => ({ data: document.title }));`

func Example() {
	s, err := script.Parse([]byte(search))
	if err != nil {
		log.Fatal(err)
	}
	input, preset := `{"query":"desk lamp"}`, `{"apiKey":"k-123456","table":"A"}`
	call, err := s.Bind("search", []byte(input), []byte(preset))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(call.URL)
	fmt.Println(string(call.MaskedInput()))
	// Output:
	// https://shop.example/search?q=desk%20lamp&page=1
	// {"query":"desk lamp","apiKey":"***","page":1}
}

func ExampleParse_mistake() {
	_, err := script.Parse([]byte(`// ==UserScript==
// @name  Search
// @match https://shop.example
// ==/UserScript==`))
	fmt.Println(err)
	// Output: line 3: @match https://shop.example is not a valid pattern: add a path, as in https://shop.example/*
}

func ExampleScript_FetchTarget() {
	s, err := script.Parse([]byte(search))
	if err != nil {
		log.Fatal(err)
	}
	target, _ := s.FetchTarget("https://v2.API.example/rows#top")
	fmt.Println(target.URL)
	_, err = s.FetchTarget("https://other.example/")
	fmt.Println(err)
	// Output:
	// https://v2.api.example/rows
	// https://other.example is not among the script's sites: to allow it, add // @connect other.example
}

func ExampleTool_Assign() {
	s, err := script.Parse([]byte(search))
	if err != nil {
		log.Fatal(err)
	}
	input, _ := s.Tools[0].Assign(nil, "query", "007")
	input, _ = s.Tools[0].Assign(input, "page", "007")
	fmt.Println(string(input))
	// Output: {"query":"007","page":7}
}

func ExampleCompareVersions() {
	fmt.Println(script.CompareVersions("1.10", "1.9"), script.CompareVersions("1.0", "1.0.0"), script.CompareVersions("1.0-beta", "1.0"))
	// Output: 1 0 -1
}
