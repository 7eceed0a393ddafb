package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/feedwright/feedwright/script/internal/jscheck"
)

// Parse reads a userscript. The Script is never nil, so that its Problems can be shown.
// If any of them is an error, Parse also returns an [*Error] with [CodeInvalidScript].
func Parse(source []byte) (*Script, error) {
	p := parser{
		Script: &Script{Mode: ModePage, RunAt: DocumentIdle, names: map[string]string{}, descriptions: map[string]string{}, labels: map[string]map[string]string{}},
		first:  map[string]directive{},
		tools:  map[string]*Tool{},
	}
	p.parse(source)
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return p.Script, p.refusal()
}

type parser struct {
	*Script
	first    map[string]directive // for each key that takes one value
	tools    map[string]*Tool
	badSites []int // the indexes in Problems of the @match and @include lines that were dropped
}

func (p *parser) parse(source []byte) {
	if len(source) > MaxSourceSize {
		p.failf(1, "the script is larger than the limit of %d MiB: load its libraries with @require", MaxSourceSize>>20)
		return
	}
	text := strings.TrimPrefix(string(source), "\uFEFF")
	if !utf8.ValidString(text) {
		line := slices.IndexFunc(splitLines(text), func(line string) bool { return !utf8.ValidString(line) }) + 1
		p.failf(line, "the script is not UTF-8 text: save it again with the encoding UTF-8")
		return
	}
	if rest, ok := strings.CutPrefix(text, "#!"); ok {
		text = "//" + rest
	}
	p.Source = text

	directives, start, ok := p.readHeader()
	if !ok {
		return
	}
	for _, d := range directives {
		p.apply(d)
	}
	p.home = p.scope.home()
	p.checkWhole(start)
	if err := jscheck.Syntax(text); err != nil {
		p.failf(err.Line, "syntax error: %s", err.Message)
	}
	p.checkMembers()
	p.checkGrants()
	for _, line := range jscheck.AsyncForEach(text) {
		p.warnf(line, "forEach does not wait for an async function, so the task may end before that work does: use for…of with await, or await Promise.all(list.map(…))")
	}
}

// checkWhole checks what no single line can show. The metadata block begins on the line start.
func (p *parser) checkWhole(start int) {
	if p.Name == "" {
		p.failf(start, "the script has no name: add a line such as // @name Product lookup")
	}
	switch {
	case len(p.Matches)+len(p.Includes) > 0:
	case len(p.badSites) == 0:
		p.failf(start, "the script names no site: add a line such as // @match https://shop.example/*")
	default:
		for _, i := range p.badSites {
			p.Problems[i].Severity = SeverityError
		}
	}
	if _, declared := p.first[keyTool]; !declared {
		p.warnf(start, "the script declares no tool, so its input is not checked and MCP cannot call it: add a @%s line", keyTool)
	}
	for _, key := range []string{keyAccept, keyDialogs} {
		if d, given := p.first[key]; given && p.Mode == ModeOffscreen {
			p.warnf(d.line, "@%s has no effect, since an offscreen script opens no page: remove the line", key)
		}
	}
	if p.EntryURL != "" {
		p.checkEntryURL(p.first[keyEntryURL].line)
	}
	for _, tool := range p.Tools {
		if problems := tool.PublishProblems(); len(problems) > 0 {
			p.warnf(tool.Line, "the tool runs, but cannot be published over MCP: %s", strings.Join(problems, "; "))
		}
	}
}

func (p *parser) failf(line int, format string, args ...any) {
	p.Problems = append(p.Problems, Problem{SeverityError, line, fmt.Sprintf(format, args...)})
}

func (p *parser) warnf(line int, format string, args ...any) {
	p.Problems = append(p.Problems, Problem{SeverityWarning, line, fmt.Sprintf(format, args...)})
}

// refusal returns the error that a script with these problems deserves, or nil.
func (s *Script) refusal() error {
	const maxShown = 5
	var messages []string
	for _, problem := range s.Problems {
		if problem.Severity == SeverityError {
			messages = append(messages, fmt.Sprintf("line %d: %s", problem.Line, problem.Message))
		}
	}
	if len(messages) == 0 {
		return nil
	}
	if more := len(messages) - maxShown; more > 0 {
		messages = append(messages[:maxShown], fmt.Sprintf("and %d more", more))
	}
	return &Error{Code: CodeInvalidScript, Message: strings.Join(messages, "\n")}
}
