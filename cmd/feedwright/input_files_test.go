package main

import (
	"os"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

const (
	filesTool = `@sellerfeeds-tool {"name":"files","inputSchema":{"type":"object","properties":{` +
		`"logo":{"type":"string","format":"file"},"photos":{"type":"array","items":{"type":"string","format":"file"}}}}}`
	filesHandler = `async ({ input }) => ({ message: (await Promise.all([input.logo, ...input.photos].map(async (f) => f.name + '=' + await f.text()))).join() })`
)

func TestABatchAndASuiteFindFilesBesideThem(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(200, "<p>shop"), filesHandler, filesTool)
	logo := "logo=" + w.write("logo.png", "L")
	if err := os.Mkdir(w.path("图"), 0o700); err != nil {
		t.Fatal(err)
	}
	w.write("图/主图.jpg", "1")
	w.write("empty.jpg", "")

	w.run(exitRefused, "batch", file, w.write("bad.csv", "photos\nempty.jpg\nnone.jpg\n"), "-i", logo).stderr.has(t, "row 3: photos.0: there is no file "+w.path("none.jpg"))
	reports, _ := rowsOf(w.run(exitOK, "batch", file, w.write("rows.csv", "photos\n\"图\\主图.jpg\nempty.jpg\"\n"), "-i", logo, "--json"))
	expect(t, "the row's files", reports[0].Message, "logo.png=L,主图.jpg=1,empty.jpg=")

	w.run(exitOK, "test", w.write("a.test.yaml", `script: test.user.js
cases:
  - name: files
    input: {logo: logo.png, photos: [图/主图.jpg]}
    expect: {message: "logo.png=L,主图.jpg=1"}
`))
}

func TestATasksFilesOutliveTheOriginals(t *testing.T) {
	w := setup(t)
	file, logo := w.script(w.site(200, "<p>shop"), filesHandler, filesTool), w.write("logo.png", "L")
	w.run(exitRefused, "run", file, "-i", "photos="+logo, "-i", "logo="+w.path("none")).stderr.has(t, "there is no file", "-i logo=FILE")
	id := decoded[task.Report](w.run(exitOK, "run", file, "-i", "photos="+logo, "-i", "logo="+logo, "--trace", "--json")).TaskID
	if err := os.Remove(logo); err != nil {
		t.Fatal(err)
	}
	expect(t, "the retry's files", decoded[task.Report](w.run(exitOK, "task", "retry", id, "--json")).Message, "logo.png=L,logo.png=L")
	w.run(exitOK, "task", "to-test", id, w.path("made"))
	w.run(exitOK, "test", w.path("made"), "--replay")
}
