package script_test

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/script"
)

// withCode parses a script whose code begins on line 5.
func withCode(code string) (*script.Script, error) {
	return script.Parse([]byte(header(shop) + code))
}

func TestValidSyntax(t *testing.T) {
	for _, code := range []string{
		"await 1; return 2 // no line end",
		"with (a) { var let, yield = 010; delete b } function f() {} function f() {}",
		"for await (const a of b) c ??= class { static #d = /[/}]/v }",
		"const a = 1; a = 2",
		// Long is not deep.
		strings.Repeat("a.b(c)\n", 11_000),
		strings.Repeat("function a(){}", 7_000),
		"a = [" + strings.Repeat("{b:-1},", 11_000) + "]",
		"a = b" + strings.Repeat("+c", 21_000),
	} {
		if _, err := withCode(code); err != nil {
			t.Errorf("%.60s: %v", code, err)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for code, says := range map[string]string{
		"a;\nlet = = 1;\nb;":                "line 6: syntax error: Unexpected",
		"a;\r\n'open\r\nb;":                 "line 6: syntax error: Unterminated",
		"let a;\nlet a;":                    "line 6: syntax error: The symbol",
		"f(() => {\n  a;\n":                 "line 6: syntax error: the script ends too early",
		"if (a) {\n  b;":                    "line 6: syntax error: the script ends too early",
		"a;\n}\nb;\nc;":                     `line 6: syntax error: a "}" closes nothing`,
		"import a from 'a';":                "@require",
		"export default 1;":                 "@require",
		"}); outside(); (async function(){": "line 5: syntax error",
		"} outside(); {":                    "closes nothing",
		"}, [outside()]() {":                "line 5: syntax error",
		"}, outside(), async function(){":   "line 5: syntax error",
	} {
		_, err := withCode(code)
		failsWith(t, err, script.CodeInvalidScript, says)
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	for _, unit := range []string{"(", "[", "{", "!", "a=", "a=>", "a?b:", "a:", "`${", "new ", "await ", "if(a)\n", "if(a);else ", ".a", "a()"} {
		_, err := withCode("a" + strings.Repeat(unit, 100_000))
		failsWith(t, err, script.CodeInvalidScript, "nested too deeply")
	}
}

func TestRisks(t *testing.T) {
	for want, codes := range map[string][]string{
		"eval":         {"eval(a)", "window.eval(a)", "(0, eval)(a)", "`${eval(a)}`", "a = b / eval(c) / d", "a = /'/; eval(b); eval(c)", "a = 010; eval(b)"},
		"new-function": {"new Function('a')", "Function('a')()", "new globalThis.Function"},
		"main-world":   {"Feedwright.page.evaluate(a)", "const { page } = Feedwright; page.locator(a).evaluateAll(b)"},
		"cookie":       {"document.cookie", "document?.cookie", "window.document['cookie']", "cookieStore.get('a')"},
		"storage":      {"localStorage.a", "window['sessionStorage']", "a ? localStorage : b"},
		"navigation":   {"location.href = a", "window.location = a", "location.replace(a)", "location.reload()", "window.open(a)", "history.back()"},
		"": {
			"Feedwright.click(a); document.evaluate(a, b)", "xpath.evaluate(a)",
			"// eval(a)", "/* document.cookie */", "'localStorage'", "`eval(a) ${b} eval(c)`", "/eval(a)/", "if (a) /eval(b)/.test(c)",
			"a.eval(b)", "a = {eval: 1}", "a instanceof Function", "input.cookie", "a = location.href", "location.href === a",
			"const location = a", "shop.location = a", "link.href = a", "location.href.replace(a, b)", "xhr.open(a)", "a = ['localStorage']",
		},
	} {
		for _, code := range codes {
			s, _ := withCode("/*\r\n*/ `\n`;\n" + code)
			var risks []script.Risk
			if want != "" {
				risks = []script.Risk{{Kind: want, Line: 8}}
			}
			t.Run(code, func(t *testing.T) { equal(t, s.Risks(), risks) })
		}
	}
	for _, line := range []string{"@grant unsafeWindow", "@inject-into page"} {
		equal(t, parse(t, shop, line).Risks(), []script.Risk{{Kind: "main-world", Line: 4}})
	}
}

func TestARequestOutsideTheScriptsSitesIsARisk(t *testing.T) {
	head := header(shop, "@connect api.example", "@include http://old.example/orders/*")
	for _, code := range []string{
		"fetch('https://other.example/a', {method: 'POST'})", "SellerFeeds.fetch(`https://other.example/${a}`)", `window['fetch']("HTTP://other.example" + a)`,
		"xhr.open('POST', 'https://other.example')", "xhr.open(a.method, '//other.example/a')", "navigator.sendBeacon('https://shop.example.other.example/')",
		"new WebSocket('wss://other.example')", "new EventSource('http://shop.example/')", "new Image().src = 'https://other.example/?' + a",
		"a.setAttribute('src', 'https://other.example/a.js')", "form.action = 'https://shop.example@other.example/'", "import('https://other.example/a.js')",
		"fetch(new URL('/a', 'https://other.example'))", "fetch(new Request('http://10.0.0.5:8080/'))", "$.post('https://other.example')",
		"GM_xmlhttpRequest({headers: {a: 1}, url: 'https://other.example'})", "const to = 'https://other.example'; fetch(`${to}/a`); fetch(to + '/b')",
	} {
		s, _ := script.Parse([]byte(head + code))
		t.Run(code, func(t *testing.T) { equal(t, s.Risks(), []script.Risk{{Kind: "undeclared-host", Line: 7}}) })
	}
	for _, code := range []string{
		"fetch('https://shop.example/a')", "fetch('//shop.example/a')", "fetch('https://v2.api.example')", "fetch('http://old.example/api')",
		"new WebSocket('wss://shop.example')", "fetch('/a?from=https://other.example')", "fetch(a)", "fetch('https://' + a)", "fetch(`https://shop.${a}/`)",
		"// fetch('https://other.example')", `a = "fetch('https://other.example')"`, "return {links: [{url: 'https://other.example'}]}",
		"cache.get('https://other.example')", "const src = 'https://other.example'", "a.src === 'https://other.example'", "a.src = 'data:,'",
		"fetch('/a', {body: 'https://other.example'})", "$.ajax({data: {url: 'https://other.example'}})",
	} {
		s, _ := script.Parse([]byte(head + code))
		t.Run(code, func(t *testing.T) { equal(t, s.Risks(), nil) })
	}
}

func TestForEachWithAnAsyncFunctionIsWarnedOf(t *testing.T) {
	head := header(shop, plainTool)
	for _, code := range []string{
		"a.forEach(async (b) => {})", "a?.forEach(async b => c)", "a.forEach(\nasync function (b) {})", "a['forEach'](/* each */ async () => {})",
		"a.forEach(save); async function save() {}", "const save = async () => {}; a.forEach(save)",
	} {
		s, _ := script.Parse([]byte(head + code))
		warnsOf(t, s, 6, "use for…of with await, or await Promise.all")
	}
	for _, code := range []string{
		"a.forEach((b) => c(async () => {}))", "a.forEach(async => 1)", "a.forEach(save)", "await Promise.all(a.map(async () => {}))",
		"// a.forEach(async () => {})", "'a.forEach(async () => {})'",
	} {
		s, _ := script.Parse([]byte(head + code))
		t.Run(code, func(t *testing.T) { equal(t, s.Problems, nil) })
	}
}
