package main

import (
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

func TestGuideIsThePageAndItsScriptWorks(t *testing.T) {
	w := setup(t)
	guide := w.run(exitOK, "guide").stdout.String()
	expect(t, "the guide", guide, readPage(t, "../../docs/ai-guide.md"))

	file := w.write("my.user.js", codeBlocks(guide, "js")[0])
	checked := decoded[[]checkEntry](w.run(exitOK, "check", file, "--json"))[0]
	expect(t, "the number of problems and risks", len(checked.Problems)+len(checked.Risks), 0)

	report := decoded[task.Report](w.run(exitOK, "demo", file, "-i", "productId=A1", "--strict", "--no-history", "--json", "--out", w.path("out")))
	expect(t, "the message", report.Message, "22 of 78 reviews are poor")
}
