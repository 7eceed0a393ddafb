package console

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// sources returns the console's templates and Go files.
func sources(t *testing.T) map[string]string {
	names, _ := filepath.Glob("templates/*.html")
	code, _ := filepath.Glob("*.go")
	all := map[string]string{}
	for _, name := range append(names, code...) {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		} else if !strings.HasSuffix(name, "_test.go") {
			all[name] = string(content)
		}
	}
	return all
}

func TestNoTranslationIsMissingOrLeftOver(t *testing.T) {
	var catalog map[string]string
	if text, _ := files.ReadFile("zh.yaml"); yaml.Unmarshal(text, &catalog) != nil {
		t.Fatal("zh.yaml:", yaml.Unmarshal(text, &catalog))
	}
	used := map[string]bool{}
	for _, source := range sources(t) {
		for _, call := range regexp.MustCompile(`\bt[ (]("(?:[^"\\]|\\.)*")`).FindAllStringSubmatch(source, -1) {
			text, _ := strconv.Unquote(call[1])
			used[text] = true
		}
	}
	for _, kind := range words {
		for text := range maps.Values(kind) {
			used[text] = true
		}
	}
	verbs := regexp.MustCompile(`%[.\d]*[a-z]`)
	for text := range used {
		if chinese := catalog[text]; chinese == "" || !slices.Equal(verbs.FindAllString(text, -1), verbs.FindAllString(chinese, -1)) {
			t.Errorf("zh.yaml needs a translation, with the same verbs, of %q", text)
		}
	}
	for text := range catalog {
		if !used[text] {
			t.Errorf("zh.yaml translates %q, which is no longer used", text)
		}
	}
}

func TestNoTemplateHasTextOfItsOwn(t *testing.T) {
	names := []string{"Feedwright", "MCP", "JSON", "Lines", "CSV", "ID", "HTTP", "EN", "English", "Cookie", "User", "Agent", "UTF", "Big", "Shift", "JIS", "Windows"}
	actions, labels := regexp.MustCompile(`(?s){{.*?}}`), regexp.MustCompile(`(?:title|alt|aria-label)="([^"]*)"`)
	markup, word := regexp.MustCompile(`(?s)<code>.*?</code>|<[^>]*>|&\w+;`), regexp.MustCompile(`[A-Za-z]{2,}`)
	for name, source := range sources(t) {
		if !strings.HasSuffix(name, ".html") {
			continue
		}
		source = regexp.MustCompile(`{{define "(identity|redraws)"}}.*`).ReplaceAllString(source, "") // these are attributes
		source = actions.ReplaceAllString(source, "")
		texts := []string{markup.ReplaceAllString(source, " ")}
		for _, label := range labels.FindAllStringSubmatch(source, -1) {
			texts = append(texts, label[1])
		}
		for _, found := range word.FindAllString(strings.Join(texts, " "), -1) {
			if !slices.Contains(names, found) {
				t.Errorf("%s: %q is not translated: write {{t \"…\"}}", name, found)
			}
		}
	}
}

func TestEveryErrorCodeHasACauseAndAdvice(t *testing.T) {
	for _, file := range []string{"../../script/error.go", "../task/task.go"} {
		source, err := os.ReadFile(file)
		codes := regexp.MustCompile(`Code = "(\w+)"`).FindAllSubmatch(source, -1)
		if len(codes) == 0 {
			t.Fatalf("no codes in %s: %v", file, err)
		}
		for _, code := range codes {
			if words["cause"][string(code[1])] == "" || words["advice"][string(code[1])] == "" {
				t.Errorf("words.go lacks %s", code[1])
			}
		}
	}
}

func TestTheLanguageIsTheBrowsersUntilOneIsChosen(t *testing.T) {
	s := setup(t)
	for accepted, want := range map[string]string{"": "en", "zh-TW,en;q=0.8": "zh-CN", "de,zh;q=0.5,en;q=0.9": "en", "ja,zh;q=0.5": "zh-CN", ";;;": "en"} {
		s.get("/", "Accept-Language", accepted).is(http.StatusOK, fmt.Sprintf(`<html lang="%s">`, want))
	}
	id := s.install(userscript("Counter", "() => 1", `@sellerfeeds-tool {"name":"count","inputSchema":{"properties":{"n":{"type":"integer","minimum":1}}}}`))
	expect(t, "the page after the switch", s.post("/preferences", "language", "zh-CN", "next", "/tasks").is(http.StatusOK, "还没有任务").path, "/tasks")
	s.post("/scripts/"+id+"/run", "mode", "once", "input/n", "0").is(http.StatusUnprocessableEntity, "请检查以下内容").lacks("must be")
	s.post("/scripts/new", "source", "alert(1)").is(http.StatusUnprocessableEntity, "脚本").lacks("the script")
}
