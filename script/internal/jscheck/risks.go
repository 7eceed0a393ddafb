package jscheck

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A Risk is a use of something that a reviewer should look at.
type Risk struct {
	Kind string
	Line int
}

// windows are the names through which a global can be reached.
var windows = []string{"window", "self", "globalThis", "unsafeWindow", "top", "parent", "defaultView", "contentWindow"}

// Risks lists the risks in source in order, each kind once a line.
func Risks(source string) []Risk {
	var risks []Risk
	seen := map[Risk]bool{}
	code := dotted(source)
	for i, t := range code {
		if !js.IsIdentifierName(t.kind) {
			continue
		}
		risk := Risk{mention{code, i}.risk(), t.line}
		if risk.Kind != "" && !seen[risk] {
			seen[risk] = true
			risks = append(risks, risk)
		}
	}
	return risks
}

// dotted returns source's tokens with a["b"] and a?.b both written as a.b.
func dotted(source string) []token {
	var code []token
	for t := range tokens(source) {
		n := len(code)
		if t.kind == js.CloseBracketToken && n >= 3 && code[n-2].kind == js.OpenBracketToken &&
			(code[n-1].kind == js.StringToken || code[n-1].kind == js.TemplateToken) && (code[n-3].endsValue || code[n-3].isDot()) {
			t = token{js.IdentifierToken, strings.Trim(code[n-1].text, "\"'`"), code[n-1].line, true}
			if code = code[:n-2]; !code[n-3].isDot() {
				code = append(code, token{kind: js.DotToken})
			}
		}
		code = append(code, t)
	}
	return code
}

// A mention is a name in its place in the code.
type mention struct {
	code  []token
	index int
}

func (m mention) at(offset int) token {
	if i := m.index + offset; i >= 0 && i < len(m.code) {
		return m.code[i]
	}
	return token{}
}

// owner returns the name before the dot.
func (m mention) owner() string {
	if m.at(-1).isDot() {
		return m.at(-2).text
	}
	return ""
}

func (m mention) isGlobal() bool {
	if m.at(-1).isDot() {
		return slices.Contains(windows, m.owner())
	}
	switch m.at(-1).kind {
	case js.ConstToken, js.LetToken, js.VarToken, js.FunctionToken:
		return false
	case js.OpenBraceToken, js.CommaToken:
		return m.at(1).kind != js.ColonToken // an object's key
	default:
		return true
	}
}

func (m mention) followsNew() bool {
	return m.at(-1).kind == js.NewToken || m.at(-1).isDot() && m.at(-3).kind == js.NewToken
}

func (m mention) isCalled() bool { return m.at(1).kind == js.OpenParenToken }

func (m mention) isAssigned() bool {
	return m.at(1).kind == js.EqToken || m.at(1).kind == js.AddEqToken
}

func (m mention) risk() string {
	switch name := m.at(0).text; {
	case name == "eval" && m.isGlobal():
		return "eval"
	case name == "Function" && m.isGlobal() && (m.isCalled() || m.followsNew()):
		return "new-function"
	case name == "cookie" && (m.owner() == "document" || strings.HasSuffix(m.owner(), "Document")),
		name == "cookieStore" && m.isGlobal():
		return "cookie"
	case (name == "localStorage" || name == "sessionStorage" || name == "indexedDB") && m.isGlobal():
		return "storage"
	case m.navigates():
		return "navigation"
	default:
		return ""
	}
}

func (m mention) navigates() bool {
	switch m.at(0).text {
	case "location":
		return m.isAssigned() && (m.isGlobal() || m.owner() == "document")
	case "href", "protocol", "host", "hostname", "port", "pathname", "search":
		return m.isAssigned() && m.owner() == "location"
	case "assign", "replace", "reload":
		return m.isCalled() && m.owner() == "location"
	case "back", "forward", "go":
		return m.isCalled() && m.owner() == "history"
	case "open":
		return m.isCalled() && slices.Contains(windows, m.owner())
	case "navigate":
		return m.isCalled() && m.owner() == "navigation"
	case "nextPage":
		return m.isCalled() && m.owner() == "Feedwright"
	default:
		return false
	}
}
