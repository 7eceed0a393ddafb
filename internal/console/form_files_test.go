package console

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheFormUploadsFiles(t *testing.T) {
	s := setup(t)
	s.work()
	s.setPreset("Shop", `{"note":"saved"}`)
	run := "/scripts/" + s.install(userscript("Files",
		`async ({ input }) => ({ message: (await Promise.all([input.logo, ...input.photos ?? []].map(async (f) => f.name + '=' + await f.slice(0, 3).text()))).join() })`,
		`@sellerfeeds-tool {"name":"files","inputSchema":{"type":"object","required":["logo"],"properties":{"note":{"type":"string"},`+
			`"logo":{"title":"Logo","type":"string","format":"file"},"photos":{"title":"Photos","type":"array","items":{"type":"string","format":"file"}}}}}`)) + "/run"
	write := func(name, content string) string {
		path := filepath.Join(t.TempDir(), name)
		s.check(os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	p := s.signedIn()
	p.open(run)
	p.press("Run")
	p.sees("Logo is required")
	p.field("Logo").MustSetFiles(write("主图.jpg", strings.Repeat("L", formSize+1)))
	p.field("Photos").MustSetFiles(write("主图.jpg", "1"), write("b.jpg", "2"))
	p.choose("Preset", "Shop") // draws the form again
	p.await(`() => document.querySelector('[name=offered]').value.includes('saved')`)
	p.press("Run")
	p.sees("主图.jpg=LLL,主图.jpg=1,b.jpg=2")

	row := write("row.jpg", "R")
	p.open(run + "?mode=batch")
	p.find("#file").MustSetFiles(write("rows.csv", "logo\n"+row+"\n"))
	p.sees("The server reads no path")
	p.field("The files that the rows name").MustSetFiles(row)
	p.find("#file").MustSetFiles(write("rows.csv", "logo\nrow.jpg\n"))
	p.press("Start the batch")
	s.eventually("the row has read its file", func() bool { return s.tasks()[0].Message == "row.jpg=R" })
}

func TestAnItemsFileNeverMovesToAnotherItem(t *testing.T) {
	s := setup(t)
	id := s.install(userscript("Files", `() => {}`, `@sellerfeeds-tool {"name":"files","inputSchema":{"type":"object","properties":{`+
		`"skus":{"type":"array","items":{"type":"object","properties":{"photo":{"title":"Photo","type":"string","format":"file"}}}}}}}`))
	const chosen = `(want) => [...document.querySelectorAll('#form [type=file]')].map((input) => input.files.length).join() === want`
	p := s.signedIn()
	p.open("/scripts/" + id + "/run")
	p.press("Add an item")
	photo := filepath.Join(t.TempDir(), "a.jpg")
	s.check(os.WriteFile(photo, nil, 0o600))
	p.field("Photo").MustSetFiles(photo)
	p.press("Add an item")
	p.await(chosen, "1,0")
	p.press("Remove item 1")
	p.await(chosen, "0")
}
