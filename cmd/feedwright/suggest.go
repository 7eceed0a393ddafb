package main

import (
	"regexp"
	"runtime"
	"strings"

	"github.com/feedwright/feedwright/internal/term"
)

// suggest lists commands to try, each with what it does.
func (c *cli) suggest(commands [][]string) {
	c.stderr.Printf("\n%s\n", term.Bold("Try next"))
	c.stderr.Table(nil, commands)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=-]+$`)

// shellWord quotes a file's name, so that a suggested command can be pasted.
func shellWord(text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case runtime.GOOS == "windows":
		return `"` + text + `"`
	default:
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
}
