package jscheck

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"github.com/feedwright/feedwright/internal/kit/jstoken"
)

// A SyntaxError is why a source is not the body of a function.
type SyntaxError struct {
	Line    int
	Message string // the cause and the remedy
}

// maxNesting is far beyond what a browser can parse. esbuild recurses without a limit,
// and a stack overflow would end the whole process.
const maxNesting = 20_000

var moduleLine = regexp.MustCompile(`^\s*(import|export)[\s{*"']`)

// Syntax returns the first error in source, read as the body of a sloppy async function, or nil.
func Syntax(source string) *SyntaxError {
	if line := tooDeep(source); line > 0 {
		return &SyntaxError{line, "the code is nested too deeply: split the statement into smaller ones"}
	}
	// A source could close its function and open another. But only , or } can follow a method,
	// and neither can follow a declaration, so no such source is valid in both.
	asMethod := firstError("({async f(){" + source + "\n}})")
	asDeclaration := firstError("async function f(){" + source + "\n}")

	lastLine := strings.Count(strings.TrimRight(source, " \t\r\n"), "\n") + 1
	const stray = `a "}" closes nothing: remove it, or add the missing "{" above it`
	switch {
	case asDeclaration == nil && asMethod == nil:
		return nil
	case asMethod != nil && (asDeclaration == nil || lineOf(asMethod) < lineOf(asDeclaration)):
		return &SyntaxError{cmp.Or(strayBrace(source), min(lineOf(asMethod), lastLine)), stray}
	case lineOf(asDeclaration) > lastLine:
		return &SyntaxError{lastLine, "the script ends too early: close every bracket, comment and template"}
	case asDeclaration.Text == `Unexpected "export"`, moduleLine.MatchString(asDeclaration.Location.LineText):
		return &SyntaxError{lineOf(asDeclaration), "a userscript is not a module: remove import and export, and load libraries with @require"}
	default:
		return &SyntaxError{lineOf(asDeclaration), asDeclaration.Text + ": fix the JavaScript here or just above"}
	}
}

func firstError(program string) *api.Message {
	result := api.Transform(program, api.TransformOptions{LogLevel: api.LogLevelSilent, MinifyWhitespace: true})
	if len(result.Errors) == 0 {
		return nil
	}
	first := &result.Errors[0]
	if first.Location == nil {
		first.Location = &api.Location{Line: 1}
	}
	return first
}

func lineOf(m *api.Message) int { return m.Location.Line }

// strayBrace returns the line of the first } that has no {, or 0.
// The parser objects only to what follows it, which may be lines away.
func strayBrace(source string) int {
	open := 0
	for t := range jstoken.All(source) {
		switch {
		case t.Kind == js.OpenBraceToken:
			open++
		case t.Kind == js.CloseBraceToken && open == 0:
			return t.Line
		case t.Kind == js.CloseBraceToken:
			open--
		}
	}
	return 0
}

// tooDeep returns the line on which source may be nested beyond maxNesting, or 0.
// It counts a level for each open bracket, and each keyword or operator of an unfinished statement.
func tooDeep(source string) int {
	var outer []int // the depth just inside each open bracket
	var previous token
	depth := 0
	for t := range jstoken.All(source) {
		floor := 0
		if len(outer) > 0 {
			floor = outer[len(outer)-1]
		}
		if startsAfresh(previous, t) {
			depth = floor
		}
		switch t.Kind {
		case js.OpenParenToken, js.OpenBracketToken, js.OpenBraceToken, js.TemplateStartToken:
			depth++
			outer = append(outer, depth)
		case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.TemplateEndToken:
			depth, outer = floor, outer[:max(len(outer)-1, 0)]
		default:
			joins := t.Kind == js.AddToken && previous.EndsValue // esbuild loops over a + b + c
			if !joins && !t.EndsValue {
				depth++
			}
		}
		if depth > maxNesting {
			return t.Line
		}
		previous = t
	}
	return 0
}

// startsAfresh reports whether t begins a new statement, or a new item of a list.
func startsAfresh(previous, t token) bool {
	switch {
	case t.Kind == js.ElseToken, t.Kind == js.InToken, t.Kind == js.InstanceofToken:
		return false
	case previous.Kind == js.SemicolonToken, previous.Kind == js.CommaToken, previous.Kind == js.TemplateMiddleToken:
		return true
	default:
		return js.IsIdentifierName(t.Kind) && (previous.Kind == js.CloseBraceToken || previous.EndsValue && t.Line > previous.Line)
	}
}
