package inject

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	position = regexp.MustCompile(scriptURL + `:(\d+)`)
	// evalFrame is how Chrome shows a nameless function of code that went through eval.
	evalFrame = regexp.MustCompile(`at (async )?(?:Window\.)?eval \((` + scriptURL + `:\d+:\d+)\)`)
	lineBreak = regexp.MustCompile("\r\n|[\n\r\u2028\u2029]")
)

// Locate turns a line of [Program.Source] into FILE:LINE.
func (p Program) Locate(line int) string {
	for i, file := range p {
		lines := len(lineBreak.FindAllIndex(append(file.Source[:len(file.Source):len(file.Source)], '\n'), -1))
		if line <= lines || i == len(p)-1 {
			return fmt.Sprintf("%s:%d", file.Name, line)
		}
		line -= lines
	}
	return ""
}

// Stack rewrites a stack trace in the program's own file names and lines, without the shim's frames.
func (p Program) Stack(trace string) string {
	const maxFrames = 50
	var kept []string
	for line := range strings.Lines(trace) {
		line = evalFrame.ReplaceAllString(line, "at $1$2")
		match := position.FindStringSubmatch(line)
		// The program's first line is its wrapper: a script's own begins its metadata.
		if strings.Contains(line, shimURL) || len(kept) > maxFrames || (match != nil && match[1] == "1" && strings.Contains(line, "at "+scriptURL)) {
			continue
		}
		if match != nil {
			number, _ := strconv.Atoi(match[1]) // too many digits give the largest int
			line = strings.Replace(line, match[0], p.Locate(number), 1)
		}
		kept = append(kept, line)
	}
	return strings.TrimRight(strings.Join(kept, ""), "\n")
}
