package docs

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	declaredCode   = regexp.MustCompile(`\bCode = "(\w+)"`)
	apiCode        = regexp.MustCompile(`(?m)(?:, |: +)"([a-z_]+)"(?:}|,$)`)
	documentedCode = regexp.MustCompile("(?m)^\\| `(\\w+)` \\|")
)

func captured(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// codesInSource finds the constants of the type script.Code, and the API's own codes, which are literals in two files.
func codesInSource(t *testing.T) []string {
	t.Helper()
	codes := captured(apiCode, read(t, "../internal/api/errors.go")+read(t, "../internal/web/errors.go"))
	for _, tree := range []string{"../cmd", "../executor", "../internal", "../script"} {
		err := filepath.WalkDir(tree, func(file string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
				codes = append(codes, captured(declaredCode, read(t, file))...)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return codes
}

func TestTroubleshootingHasEveryErrorCode(t *testing.T) {
	inSource, documented := codesInSource(t), captured(documentedCode, read(t, "troubleshooting.md"))
	for _, code := range inSource {
		if !slices.Contains(documented, code) {
			t.Errorf("troubleshooting.md has no row for %s", code)
		}
	}
	for _, code := range documented {
		if !slices.Contains(inSource, code) {
			t.Errorf("troubleshooting.md has a row for %s, which the source lacks", code)
		}
	}
}
