package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
)

func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// shellLines returns the words of each line in a page's sh blocks, without comments.
func shellLines(t *testing.T, page string) (lines [][]string) {
	t.Helper()
	for line := range strings.Lines(strings.ReplaceAll(strings.Join(codeBlocks(page, "sh"), ""), "\\\n", " ")) {
		words, err := shlex.Split(line)
		if err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		if len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}

// So checking an English page's commands checks those of its translation.
func TestChinesePagesHaveTheSameCode(t *testing.T) {
	t.Parallel()
	const suffix = ".zh-CN.md"
	pages, _ := filepath.Glob("../../docs/*" + suffix)
	if len(pages) == 0 {
		t.Error("found no Chinese page in the manual")
	}
	for _, page := range append(pages, "../../README"+suffix) {
		english, chinese := readPage(t, strings.TrimSuffix(page, suffix)+".md"), readPage(t, page)
		if a, b := shellLines(t, english), shellLines(t, chinese); !slices.EqualFunc(a, b, slices.Equal) {
			t.Errorf("the commands of %s differ:\n%q\n%q", page, a, b)
		}
		for _, language := range []string{"js", "yaml", "text"} {
			expect(t, "the "+language+" of "+page, strings.Join(codeBlocks(chinese, language), ""), strings.Join(codeBlocks(english, language), ""))
		}
	}
}

func TestTheManualsCommandsParse(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../docs/*.md")
	var checked int
	for _, page := range pages {
		for _, words := range shellLines(t, readPage(t, page)) {
			if words[0] != "feedwright" {
				continue
			}
			checked++
			if end := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:min(1, len(word))], "&|<>") }); end > 0 {
				words = words[:end]
			}
			cmd, args, err := newRootCommand(&cli{}).Find(words[1:])
			if err == nil {
				cmd.InitDefaultHelpFlag()
				err = cmp.Or(cmd.ParseFlags(args), cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups())
			}
			if err != nil {
				t.Errorf("%s: %s: %v", page, strings.Join(words, " "), err)
			}
		}
	}
	if checked == 0 {
		t.Error("found no command in the manual")
	}
}
