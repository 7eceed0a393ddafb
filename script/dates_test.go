package script_test

import (
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestOnlyDatesAreCheckedInEveryDraft(t *testing.T) {
	for _, draft := range []string{
		"", `"$schema":"http://json-schema.org/draft-04/schema#",`, `"$schema":"http://json-schema.org/draft-07/schema#",`,
		`"$schema":"https://json-schema.org/draft/2019-09/schema",`,
	} {
		s := parse(t, shop, toolTaking(`{`+draft+`"definitions":{"day":{"format":"date"}},"properties":{"day":{"format":"date"},"at":{"format":"date-time"},`+
			`"rows":{"items":{"properties":{"day":{"$ref":"#/definitions/day"}}}},"a/b":{"format":"email"},"re":{"format":"regex"},"own":{"format":"sku"}}}`))
		bind(t, s, `{"day":"2024-02-29","at":"2026-01-31T09:30:00.5+08:00","rows":[{"day":null}],"a/b":"x","re":"(","own":"x"}`, "")
		for input, says := range map[string]string{
			`{"day":"2026-13-45"}`:          "day must be a real date, written as year-month-day, such as 2026-01-31",
			`{"day":"2026-02-29"}`:          "such as 2026-01-31",
			`{"rows":[{"day":"soon"}]}`:     "rows.0.day must be a real date",
			`{"at":"2026-01-31T25:00:00Z"}`: "such as 2026-01-31T09:30:00+08:00",
			`{"at":"2026-01-31T09:30:00"}`:  "with its offset from UTC",
		} {
			_, err := s.Bind("", []byte(input), nil)
			failsWith(t, err, script.CodeInvalidInput, says)
		}
	}
}

func TestADateFromADefaultOrAPreset(t *testing.T) {
	s := parse(t, shop, toolTaking(`{"properties":{"day":{"type":"string","format":"date","default":"2026-13-45"}}}`))
	warnsOf(t, s, 4, "the default at inputSchema#/properties/day breaks its own schema")
	equal(t, string(bind(t, s, "", "").Input), `{}`)
	equal(t, string(bind(t, s, "", `{"day":"2026/1/5"}`).Input), `{"day":"2026-01-05"}`)
	_, err := s.Bind("", nil, []byte(`{"day":"2026/13/5"}`))
	failsWith(t, err, script.CodeInvalidInput, "day must be a real date")
}

func TestATypedDateTime(t *testing.T) {
	s := parse(t, shop, toolTaking(`{"properties":{"at":{"type":"string","format":"date-time"}}}`))
	for typed, want := range map[string]string{
		"2026-01-31T09:30:00.25-05:00": "2026-01-31T09:30:00.25-05:00",
		"2026-01-31T09:30Z":            "2026-01-31T09:30:00Z",
		"2026/1/31 9:30 +0800":         "2026-01-31T09:30:00+08:00",
		"2026年1月31日 09:30:15+08":       "2026-01-31T09:30:15+08:00",
		"2026-01-31 09:30":             "",
		"2026-02-31 09:30Z":            "",
	} {
		input, err := s.Tools[0].Assign(nil, "at", typed)
		if err != nil {
			t.Fatal(err)
		}
		if want == "" {
			_, err = s.Bind("", input, nil)
			failsWith(t, err, script.CodeInvalidInput, "with its offset from UTC")
			continue
		}
		equal(t, string(bind(t, s, string(input), "").Input), `{"at":"`+want+`"}`)
	}
}
