package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func relativeLinks(page string) (targets []string) {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

func TestLinksLeadSomewhere(t *testing.T) {
	manual, _ := filepath.Glob("*.md")
	for _, page := range append(manual, "../README.md", "../README.zh-CN.md", "../CONTRIBUTING.md") {
		for _, target := range relativeLinks(read(t, page)) {
			name, anchor, _ := strings.Cut(target, "#")
			file := page
			if name != "" {
				file = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, file)), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, target)
			}
		}
	}
}

func TestReadmesListEveryPage(t *testing.T) {
	manual, _ := filepath.Glob("*.md")
	for _, readme := range []string{"../README.md", "../README.zh-CN.md"} {
		links := relativeLinks(read(t, readme))
		for _, page := range manual {
			if !slices.Contains(links, "docs/"+page) {
				t.Errorf("%s has no link to docs/%s", readme, page)
			}
		}
	}
}

func TestTheGuideStandsAlone(t *testing.T) {
	if links := relativeLinks(AIGuide); len(links) > 0 {
		t.Errorf("whoever is handed the guide cannot follow %q", links)
	}
}
