package script_test

import (
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestAssignReadsOrdinaryCells(t *testing.T) {
	s, err := script.Parse([]byte(`// ==UserScript==
// @name Cells
// @match https://shop.example/*
// @sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","properties":{"n":{"type":"number"},"i":{"type":"integer"},"p":{"type":"number","maximum":100},"b":{"type":"boolean"},"l":{"type":"array"},"ns":{"type":"array","items":{"type":"integer"}},"d":{"type":"string","format":"date"}}}}
// ==/UserScript==
SellerFeeds.onTask(() => {});`))
	if err != nil {
		t.Fatal(err)
	}
	// An empty want is a refusal.
	for _, c := range []struct{ field, text, want string }{
		{"n", "￥1,299.50", "1299.50"}, {"n", "-¥3", "-3"}, {"n", "１２．５元", "12.5"}, {"n", "7.5%", "0.075"}, {"n", "100％", "1"}, {"n", "0%", "0"},
		{"n", "1,5", ""}, {"n", "1.299,50", ""}, {"n", "0,299", ""}, {"n", "3万", ""}, {"i", "100%", ""}, {"p", "15%", ""},
		{"b", "否", "false"}, {"b", "Ｙ", "true"}, {"b", "maybe", ""},
		{"l", "红，蓝、 绿", `["红","蓝","绿"]`}, {"l", "a,b\nc", `["a,b","c"]`}, {"ns", "1, 2", "[1,2]"}, {"ns", "1,x", ""},
		{"d", "２０２６/3/1 0:00", `"2026-03-01"`}, {"d", "45000", ""},
	} {
		got, err := s.Tools[0].Assign(nil, c.field, c.text)
		if c.want == "" && err == nil || c.want != "" && string(got) != `{"`+c.field+`":`+c.want+`}` {
			t.Errorf("%s=%s: got %s, %v; want %s", c.field, c.text, got, err, c.want)
		}
	}
}
