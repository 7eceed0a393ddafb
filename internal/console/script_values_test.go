package console

import (
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
)

func TestAScriptsPageShowsAndClearsItsValues(t *testing.T) {
	s := setup(t)
	id := s.install(userscript("Memory", "() => { GM_setValue('<b>last</b>', '<i>A1</i>'); GM_setValue('token', 's3cret') }",
		"@grant GM_setValue", "@sellerfeeds-execution-mode offscreen"))
	program, err := s.app.Scripts.Installed(t.Context(), id)
	s.check(err)
	_, err = s.app.Runner.Run(t.Context(), runner.Request{Program: program}, runner.Watcher{})
	s.check(err)
	p := s.signedIn()
	p.open("/scripts/" + id)
	p.sees("<b>last</b>")
	p.sees(`"<i>A1</i>"`)
	p.sees(`"***"`)
	p.page.MustEval(`() => { window.confirm = () => true }`)
	p.press("Clear the values")
	p.sees("The script has kept no values yet.")
}
