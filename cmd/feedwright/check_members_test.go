package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

func TestCheckKnowsTheMembersThatAScriptSees(t *testing.T) {
	w := setup(t)
	file := w.write("members.user.js", `// ==UserScript==
// @name Members
// @match `+w.site(http.StatusOK, "<h1>Lamps</h1>")+`/*
// @sellerfeeds-tool {"name":"members","description":"Lists them.","inputSchema":{"type":"object","properties":{}}}
// ==/UserScript==
SellerFeeds.onTask(() => [SellerFeeds, Feedwright].map((global) => Object.keys(global).sort().join(', ')));
const neverCalled = () => SellerFeeds.missing + Feedwright.missing;`)

	var seen, known []string
	if err := json.Unmarshal(decoded[task.Report](w.run(exitOK, "run", file, "--json")).Data, &seen); err != nil {
		t.Fatal(err)
	}
	for _, problem := range decoded[[]checkEntry](w.run(exitOK, "check", file, "--json"))[0].Problems {
		_, list, _ := strings.Cut(problem.Message, "use one of ")
		known = append(known, list)
	}
	expect(t, "the members that check knows", strings.Join(known, "; "), strings.Join(seen, "; "))
}
