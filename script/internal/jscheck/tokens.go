// Package jscheck finds syntax errors and risky calls in JavaScript, without running it.
package jscheck

import (
	"bytes"
	"iter"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

type token struct {
	kind js.TokenType
	text string
	line int
	// endsValue is set where an expression may end, so that a slash after it divides.
	endsValue bool
}

func (t token) isDot() bool { return t.kind == js.DotToken || t.kind == js.OptChainToken }

// tokens yields all of source but its comments and white space. It passes over what it cannot read.
func tokens(source string) iter.Seq[token] {
	return func(yield func(token) bool) {
		input := parse.NewInputString(source)
		lexer := js.NewLexer(input)
		var previous token
		var conditions []bool // for each open parenthesis, whether a statement follows it
		for line := 1; input.Offset() < len(source); {
			start := input.Offset()
			kind, text := lexer.Next()
			if (kind == js.DivToken || kind == js.DivEqToken) && !previous.endsValue {
				kind, text = lexer.RegExp()
			}
			t := token{kind: kind, line: line}
			line += bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))

			switch kind {
			case js.ErrorToken:
				if input.Offset() == start {
					input.Move(1)
				}
				input.Skip()
				continue
			case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
				continue
			case js.OpenParenToken:
				conditions = append(conditions, takesCondition(previous))
			case js.CloseParenToken:
				if last := len(conditions) - 1; last >= 0 {
					t.endsValue, conditions = !conditions[last], conditions[:last]
				}
			default:
				t.endsValue = previous.isDot() && js.IsIdentifierName(kind) || endsValue(kind)
			}
			t.text = string(text)
			if !yield(t) {
				return
			}
			previous = t
		}
	}
}

func takesCondition(t token) bool {
	return !t.endsValue && (t.kind == js.IfToken || t.kind == js.ForToken || t.kind == js.WhileToken || t.kind == js.WithToken)
}

func endsValue(kind js.TokenType) bool {
	switch kind {
	case js.StringToken, js.RegExpToken, js.TemplateToken, js.TemplateEndToken, js.PrivateIdentifierToken,
		js.CloseBracketToken, js.IncrToken, js.DecrToken, js.ThisToken, js.TrueToken, js.FalseToken, js.NullToken:
		return true
	default:
		return js.IsIdentifier(kind) || js.IsNumeric(kind)
	}
}
