package script_test

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestAFunctionWithoutItsGrantIsAWarning(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		"GM_getValue('a'); GM.getValue('a'); GM_info.script":     "",
		"GM_setValue('a', 1); GM.setValue('a', 2)":               "GM_setValue is used without its grant: add the line // @grant GM_setValue",
		"GM.xmlHttpRequest({})":                                  "GM.xmlHttpRequest is used without its grant: add the line // @grant GM.xmlHttpRequest",
		"function GM_addStyle() {} GM_addStyle(''); // GM_log()": "",
		"if (typeof GM_log === 'function') GM_log(1)":            "",
	} {
		s, err := script.Parse([]byte("// ==UserScript==\n// @name G\n// @match https://shop.example/*\n// @grant GM.getValue\n// ==/UserScript==\nSellerFeeds.onTask(() => {});\n" + code))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, problem := range s.Problems {
			if strings.Contains(problem.Message, "grant") {
				got = append(got, problem.Message)
			}
		}
		if strings.Join(got, "; ") != want || !s.KeepsValues() {
			t.Errorf("%s gives %q with the grants %q, want %q", code, got, s.Grants, want)
		}
	}
}
