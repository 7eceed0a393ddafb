package main

import (
	"os"
	"runtime"
	"testing"

	"github.com/feedwright/feedwright/internal/app/presets"
)

func (w *workspace) presetValues(name string, flags ...string) string {
	w.t.Helper()
	return string(decoded[presets.PresetDetail](w.run(exitOK, append([]string{"preset", "show", name, "--json"}, flags...)...)).Values)
}

func TestSettingAPreset(t *testing.T) {
	w := setup(t)
	file := w.release("1", `@sellerfeeds-variable {"schema":{"properties":{"pages":{"type":"integer"}}}}`)
	w.run(exitOK, "preset", "set", "p", "--values", `{"id":12345678901234567890,"rate":1.50,"a.b":"x","table":{"name":"n","old":1}}`)
	w.run(exitOK, "preset", "set", "p", "shop=007", "table.apiKey=a=b", "rate=2.50", "--unset", "a.b", "--unset", "table.old")
	w.run(exitOK, "preset", "set", "p", "--template", file, "pages=3")
	w.run(exitRefused, "preset", "set", "p", "--template", file, "shop=lost", "pages=many").stderr.has(t, "pages")
	w.run(exitRefused, "preset", "set", "p", "--template", file).stderr.has(t, "KEY=VALUE")
	w.run(exitRefused, "preset", "set", "p", "--unset", "absent")
	w.run(exitRefused, "preset", "set", "p\n", "a=1").stderr.has(t, "control")
	expect(t, "masked", w.presetValues("p"), `{"id":12345678901234567890,"rate":2.50,"table":{"name":"n","apiKey":"***"},"shop":"007","pages":3}`)
	w.run(exitOK, "preset", "show", "p", "--reveal").stdout.has(t, `"apiKey": "a=b"`)

	w.run(exitRefused, "preset", "remove", "p").stderr.has(t, "--yes")
	w.run(exitOK, "preset", "remove", "p", "--yes")
	expect(t, "the list", w.run(exitOK, "preset", "list", "--json").stdout.String(), "[]\n")
}

func TestPresetsMoveToAnotherMachine(t *testing.T) {
	w, other := setup(t), &workspace{t: t, dir: t.TempDir()}
	const values = `{"token":"s3cr3t","id":12345678901234567890}`
	w.run(exitOK, "preset", "set", "a", "--values", values)
	w.run(exitOK, "preset", "set", "b", "shop=theirs")
	file := w.path("presets.json")
	w.run(exitOK, "preset", "export", "--out", file)
	if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the export is not private: %v, %v", info, err)
	}

	other.run(exitOK, "preset", "set", "b", "shop=mine")
	other.run(exitRefused, "preset", "import", file).stderr.has(t, "--yes", "presets: b")
	for _, bad := range []string{`{"name":"a","values":{}}`, `{"name":"c"}`, `{"values":{}}`, `1`} {
		other.run(exitRefused, "preset", "import", other.write("bad.json", `[{"name":"a","values":{}},`+bad+`]`), "--yes")
	}
	other.run(exitRefused, "preset", "show", "a")
	expect(t, "b", other.presetValues("b"), `{"shop":"mine"}`)

	other.run(exitOK, "preset", "import", file, "--yes")
	other.run(exitOK, "preset", "import", file) // equal values overwrite nothing
	expect(t, "a", other.presetValues("a", "--reveal"), values)
	expect(t, "b", other.presetValues("b"), `{"shop":"theirs"}`)
}

func TestALostKeyOverwritesNoPreset(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "preset", "set", "p", "shop=1")
	key := w.read(w.path("home/secret.key"))
	w.write("home/secret.key", "another key, which is just as long as a real one is")
	w.run(exitMachine, "preset", "set", "p", "--values", "{}").stderr.has(t, "wrong key")
	w.write("home/secret.key", key)
	expect(t, "p", w.presetValues("p"), `{"shop":"1"}`)
}
