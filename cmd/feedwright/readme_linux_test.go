package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// The README's lines run in order, in one folder, as a reader would type them. Only the ports are others.
func TestReadmeCommandsWork(t *testing.T) {
	const shopInReadme = "127.0.0.1:8421"
	w := setup(t)
	readme := readPage(t, "../../README.md")
	w.write("title.user.js", codeBlocks(readme, "js")[0])
	if err := os.CopyFS(w.path("examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}

	// The race detector otherwise sleeps a second as each process exits.
	env := []string{"FEEDWRIGHT_LISTEN=127.0.0.1:0", "GORACE=atexit_sleep_ms=0"}
	shop := "127.0.0.1:0"
	for _, words := range shellLines(t, readme) {
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], shopInReadme, shop)
		}
		line := strings.Join(words, " ")
		t.Log(line)
		switch {
		case words[0] == "make" || words[0] == "go":
			if !strings.Contains(readPage(t, "../../.ci/run"), line+"\n") {
				t.Errorf("a test cannot run %q, so .ci/run must", line)
			}
		case words[0] == "export":
			env = append(env, words[1])
		case words[0] != "feedwright":
			t.Fatalf("no way to run %q", line)
		case slices.Contains(words, "--serve"):
			p := w.spawn(env, words[1:]...)
			p.stdout.await(t, "password")
			_, after, _ := strings.Cut(p.stdout.String(), demoshop.Host+"=")
			shop, _, _ = strings.Cut(after, "\n")
		case words[1] == "serve":
			p := w.spawn(env, words[1:]...)
			p.stderr.await(t, "msg=serving")
			p.interrupt()
			p.exits(exitOK)
		default:
			w.spawn(env, words[1:]...).exits(exitOK)
		}
	}

	for file, part := range map[string]string{"my.user.js": "https://example.com/", "results.xlsx": "xl/workbook.xml", "junit.xml": "reads the price"} {
		expect(t, "whether "+file+" has "+part, strings.Contains(w.read(w.path(file)), part), true)
	}
	w.run(exitOK, "demo").stdout.has(t, codeBlocks(readme, "text")[0])
	w.run(exitOK, "task", "list").stdout.has(t, "Found Desk lamp", "Found 陶瓷茶杯")
	w.run(exitOK, "schedule", "list").stdout.has(t, "Product title", "0 9 * * *")
}
