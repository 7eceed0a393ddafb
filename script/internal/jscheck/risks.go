// Package jscheck finds syntax errors and risky calls in JavaScript, without running it.
package jscheck

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/feedwright/feedwright/internal/kit/jstoken"
)

type token = jstoken.Token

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
	hasLocators := slices.ContainsFunc(code, func(t token) bool { return t.Text == "Feedwright" })
	for i, t := range code {
		if !js.IsIdentifierName(t.Kind) {
			continue
		}
		m := mention{code, i}
		risk := Risk{m.risk(), t.Line}
		if hasLocators && m.evaluatesInPage() {
			risk.Kind = "main-world"
		}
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
	for t := range jstoken.All(source) {
		n := len(code)
		if t.Kind == js.CloseBracketToken && n >= 3 && code[n-2].Kind == js.OpenBracketToken &&
			(code[n-1].Kind == js.StringToken || code[n-1].Kind == js.TemplateToken) && (code[n-3].EndsValue || code[n-3].IsDot()) {
			t = token{Kind: js.IdentifierToken, Text: strings.Trim(code[n-1].Text, "\"'`"), Line: code[n-1].Line, EndsValue: true}
			if code = code[:n-2]; !code[n-3].IsDot() {
				code = append(code, token{Kind: js.DotToken})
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
	if m.at(-1).IsDot() {
		return m.at(-2).Text
	}
	return ""
}

func (m mention) isGlobal() bool {
	if m.at(-1).IsDot() {
		return slices.Contains(windows, m.owner())
	}
	switch m.at(-1).Kind {
	case js.ConstToken, js.LetToken, js.VarToken, js.FunctionToken:
		return false
	case js.OpenBraceToken, js.CommaToken:
		return m.at(1).Kind != js.ColonToken // an object's key
	default:
		return true
	}
}

func (m mention) followsNew() bool {
	return m.at(-1).Kind == js.NewToken || m.at(-1).IsDot() && m.at(-3).Kind == js.NewToken
}

func (m mention) isCalled() bool { return m.at(1).Kind == js.OpenParenToken }

func (m mention) isAssigned() bool {
	return m.at(1).Kind == js.EqToken || m.at(1).Kind == js.AddEqToken
}

func (m mention) risk() string {
	switch name := m.at(0).Text; {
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

// evaluatesInPage tells the evaluate of a page or a locator from that of a document, which takes an XPath.
func (m mention) evaluatesInPage() bool {
	name, owner := m.at(0).Text, m.owner()
	ofDocument := owner == "document" || owner == "doc" || strings.HasSuffix(owner, "Document")
	return m.at(-1).IsDot() && m.isCalled() && (name == "evaluateAll" || name == "evaluate" && !ofDocument)
}

func (m mention) navigates() bool {
	switch m.at(0).Text {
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
