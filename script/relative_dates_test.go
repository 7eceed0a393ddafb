package script_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/script"
)

const datedScript = `// ==UserScript==
// @name Dated
// @match https://shop.example/*
// @sellerfeeds-entry-url https://shop.example/{input.day}
// @sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","properties":{"day":{"type":"string","format":"date"},"note":{"type":"string","default":"{{today}}"},"sheet":{"type":"string","format":"file"}}}}
// ==/UserScript==
SellerFeeds.onTask(() => {});`

func TestRelativeDates(t *testing.T) {
	t.Parallel()
	s, err := script.Parse([]byte(datedScript))
	if err != nil {
		t.Fatal(err)
	}
	today := script.WithToday(time.Date(2024, 3, 1, 0, 30, 0, 0, time.FixedZone("", 8*3600)))
	for typed, want := range map[string]string{
		"{{today}}": "2024-03-01", "{{yesterday}}": "2024-02-29", "{{today-7d}}": "2024-02-23", "{{ Today + 31d }}": "2024-04-01",
		"{{month-start}}": "2024-03-01", "{{last-month-start}}..{{last-month-end}}": "2024-02-01..2024-02-29", "{{name}}": "{{name}}",
	} {
		input := `{"list":[{"a":"` + typed + `"}],"sheet":"{{today}}.csv"}`
		call, err := s.Bind("", json.RawMessage(input), json.RawMessage(`{"day":"{{yesterday}}"}`), today)
		if err != nil {
			t.Fatal(err)
		}
		if want := `{"list":[{"a":"` + want + `"}],"sheet":"{{today}}.csv","day":"2024-02-29","note":"{{today}}"}`; string(call.Input) != want {
			t.Errorf("got %s, want %s", call.Input, want)
		}
		if standing := string(call.MaskedStandingInput()); call.URL != "https://shop.example/2024-02-29" || !strings.Contains(standing, `"day":"{{yesterday}}"`) {
			t.Errorf("the entry URL is %s, and the standing input %s", call.URL, standing)
		}
	}
}

func FuzzRelativeDates(f *testing.F) {
	f.Add("{{today-99999d}} {{{yesterday}}}")
	f.Fuzz(func(t *testing.T, text string) {
		input, _ := json.Marshal(map[string]string{"a": text})
		call, err := (&script.Script{Mode: script.ModeOffscreen}).Bind("", input, nil, script.WithToday(time.Unix(1e9, 0)))
		if err == nil && (!json.Valid(call.Input) || strings.Contains(string(call.Input), "{{yesterday}}")) {
			t.Errorf("%q became %s", text, call.Input)
		}
	})
}
