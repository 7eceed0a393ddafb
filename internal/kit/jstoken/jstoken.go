// Package jstoken cuts JavaScript into tokens, valid or not.
package jstoken

import (
	"bytes"
	"iter"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

type Token struct {
	Kind js.TokenType
	Text string
	Line int
	// End is the offset of the byte after it.
	End int
	// EndsValue is set where an expression may end, so that a slash after it divides.
	EndsValue bool
}

func (t Token) IsDot() bool { return t.Kind == js.DotToken || t.Kind == js.OptChainToken }

// All yields all of source but its comments and white space. It passes over what it cannot read.
func All(source string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		input := parse.NewInputString(source)
		lexer := js.NewLexer(input)
		var previous Token
		var conditions []bool // for each open parenthesis, whether a statement follows it
		for line := 1; input.Offset() < len(source); {
			start := input.Offset()
			kind, text := lexer.Next()
			if (kind == js.DivToken || kind == js.DivEqToken) && !previous.EndsValue {
				kind, text = lexer.RegExp()
			}
			t := Token{Kind: kind, Line: line, End: input.Offset()}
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
					t.EndsValue, conditions = !conditions[last], conditions[:last]
				}
			default:
				t.EndsValue = previous.IsDot() && js.IsIdentifierName(kind) || endsValue(kind)
			}
			t.Text = string(text)
			if !yield(t) {
				return
			}
			previous = t
		}
	}
}

func takesCondition(t Token) bool {
	return !t.EndsValue && (t.Kind == js.IfToken || t.Kind == js.ForToken || t.Kind == js.WhileToken || t.Kind == js.WithToken)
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
