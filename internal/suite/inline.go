package suite

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"go.yaml.in/yaml/v3"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// inlineFile names the script that is made of a case's run.
const inlineFile = "inline-case.user.js"

// body is the code of a case's run.
type body struct {
	code string
	// first and last are its lines in the suite. They are one unless YAML keeps its line breaks.
	first, last int
	// headerLines come before it in its script.
	headerLines int
}

var lineComment = regexp.MustCompile(`(^|[\s;])//`)

// body leaves ${NAME} alone: it is JavaScript's too.
func (r *reader) body(m member) *body {
	n := r.resolve(m.value)
	b := &body{code: r.literal(m), first: n.Line, last: n.Line}
	switch {
	case n.Style&yaml.LiteralStyle != 0:
		b.first++
		b.last = b.first + strings.Count(strings.TrimRight(b.code, "\n"), "\n")
	case n.Style&yaml.DoubleQuotedStyle == 0 && lineComment.MatchString(b.code):
		r.mistakef(m.line, "YAML joins these lines, so a // comment would hide the code after it: write 'run: |', and the code below that")
	}
	return b
}

// suiteLine turns a line of the body's script into one of the suite.
func (b *body) suiteLine(line int) int {
	return min(max(b.first+line-b.headerLines-1, b.first), b.last)
}

// inlineScript makes a driver-mode script of the case's run. It returns nil after naming a mistake.
func (c *testCase) inlineScript(r *reader) *script.Script {
	patterns, ok := c.scope(r)
	if !ok {
		return nil
	}
	// A suite's cases are tools of one script, so that they share a sandbox's process, as a script's tasks do.
	// A test may well end on the login page, and its assertions say whether it should.
	header := "// ==UserScript==\n// @name " + strconv.QuoteToGraphic(filepath.Base(r.file)) +
		"\n// @sellerfeeds-tool {\"name\":" + string(plainjson.Quote(c.name)) + `,"inputSchema":{"type":"object"}}` +
		"\n// @sellerfeeds-execution-mode driver\n// @feedwright-accept login\n"
	firstPattern := strings.Count(header, "\n") + 1
	var matches strings.Builder
	for _, pattern := range patterns {
		fmt.Fprintf(&matches, "// @match %s\n", pattern.text)
	}
	header += matches.String() + "// ==/UserScript==\n"
	b := c.source.body
	b.headerLines = strings.Count(header, "\n")

	s, err := script.Parse([]byte(header + "const { page, expect } = Feedwright; SellerFeeds.onTask(async ({ input, variables }) => { " + b.code + "\n});\n"))
	if err != nil {
		// Alone, the body's missing or stray bracket is not blamed on the code around it.
		if alone, err := script.Parse([]byte(header + b.code)); err != nil {
			s = alone
		}
	}
	for _, problem := range s.Problems {
		if i := problem.Line - firstPattern; i >= 0 && i < len(patterns) {
			r.mistakef(patterns[i].line, "%s", strings.TrimPrefix(problem.Message, "@"))
			ok = false
		} else if problem.Severity == script.SeverityError {
			r.mistakef(b.suiteLine(problem.Line), "%s", problem.Message)
			ok = false
		}
	}
	if !ok {
		return nil
	}
	return s
}

// scope lists the patterns of a case's run: the sites of the suite's url and of its own, and both their matches.
func (c *testCase) scope(r *reader) (patterns []located, ok bool) {
	shared := c.suite.shared
	for _, start := range []located{shared.url, c.url} {
		if start.text == "" {
			continue
		}
		u, err := whatwg.Parse(start.text)
		if err != nil || u.Scheme() != "http" && u.Scheme() != "https" {
			r.mistakef(start.line, "url must be a whole address, such as https://shop.example/; a case may give a path on the site of the suite's url")
			return nil, false
		}
		patterns = append(patterns, located{"*://" + u.Host() + "/*", start.line})
	}
	patterns = slices.Concat(patterns, shared.matches, c.matches)
	for _, pattern := range patterns {
		if strings.ContainsFunc(pattern.text, unicode.IsSpace) {
			r.mistakef(pattern.line, "a pattern of match has no spaces: give several as a list")
			return nil, false
		}
	}
	return patterns, true
}

var inlinePlace = regexp.MustCompile(regexp.QuoteMeta(inlineFile) + `:(\d+)(?::\d+)?`)

// locate makes a task's texts name the suite's lines where they name those of a run's script. It returns where the error was thrown.
func (c *testCase) locate(report *task.Report, trace *runner.Trace) (thrownAt string) {
	if report.Error != nil {
		frame := regexp.MustCompile(`(?m)^\s+at (?:.*[ (])?` + regexp.QuoteMeta(c.source.program.FileName) + `:(\d+)`)
		if found := frame.FindStringSubmatch(report.Error.Stack); found != nil {
			thrownAt = c.place(found[1])
		}
	}
	if c.source.body == nil {
		return thrownAt
	}
	rewrite := func(text *string) {
		*text = inlinePlace.ReplaceAllStringFunc(*text, func(found string) string { return c.place(inlinePlace.FindStringSubmatch(found)[1]) })
	}
	if report.Error != nil {
		report.Error = new(*report.Error) // cases share a browser's failure to start
		rewrite(&report.Error.Message)
		rewrite(&report.Error.Stack)
	}
	for i := range report.Warnings {
		rewrite(&report.Warnings[i])
	}
	for i := range report.Logs {
		rewrite(&report.Logs[i].Message)
	}
	for i := range trace.Notes {
		rewrite(&trace.Notes[i].Text)
	}
	return thrownAt
}

// place is the FILE:LINE in which the user wrote that line of the case's script.
func (c *testCase) place(digits string) string {
	line, _ := strconv.Atoi(digits) // too many digits give the largest int
	if b := c.source.body; b != nil {
		line = b.suiteLine(line)
	}
	return fmt.Sprintf("%s:%d", cmp.Or(c.source.file, c.suite.file), line)
}
