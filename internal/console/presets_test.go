package console

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/kit/vault"
)

const shopTemplate = `@sellerfeeds-variable {"title":"Shop","schema":{"type":"object","required":["shop"],"properties":{` +
	`"shop":{"type":"string","title":"Shop number"},"gate":{"type":"string","title":"Gate","format":"password"},"note":{"type":"string","title":"Remark"}}}}`

func TestThePresetEditorInABrowser(t *testing.T) {
	s := setup(t)
	id := s.install(userscript("Probe", "() => 1", shopTemplate))
	p := s.signedIn()
	p.open("/presets/edit?script=" + id + "&template=0")
	p.fill("Shop number", "shop-007")
	p.find(`[name=secret][value=shop]`).MustClick()
	p.field("Gate").MustEval(`() => {
		const clipboardData = new DataTransfer();
		clipboardData.setData('text/plain', 'first-line\nsecond-line');
		this.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
	}`)
	p.press("JSON")
	if shown := p.find("#json").MustText(); strings.Count(shown, "***") != 2 {
		t.Errorf("the JSON shows %s", shown)
	}
	p.press("Save")
	p.sees("Saved Shop.")
	saved, err := s.app.Presets.Get(t.Context(), "Shop", true)
	s.check(err)
	expect(t, "the values", string(saved.Values), `{"shop":"shop-007","gate":"first-line\nsecond-line"}`)
	expect(t, "the marks", strings.Join(saved.Secrets, " "), "gate shop")

	p.open("/presets/edit?name=Shop")
	p.fill("Remark", "from the older tab")
	_, err = s.app.Presets.Set(t.Context(), "Shop", presets.PresetChange{Set: []presets.Assignment{{Path: "note", Text: "newer"}}})
	s.check(err)
	p.press("Save")
	p.sees("was changed or removed after you opened it")
}

func TestAPresetWearsOnlyItsOwnTemplate(t *testing.T) {
	s := setup(t)
	id := s.install(userscript("Probe", "() => 1", shopTemplate))
	s.setPreset("plain", `{"shop":"1"}`)
	s.get("/presets/edit?name=plain").is(ok).lacks("Shop number")
	s.post("/presets/edit?template=0&script="+id, "new-name", "made", "json", `{"shop":"1"}`).is(ok)
	s.post("/presets/edit?name=made", "json", `{}`).is(refused, "Fill in Shop number.")
}

func TestRemovalNamesWhatUsesIt(t *testing.T) {
	s := setup(t)
	id := s.install(userscript("Probe", "() => 1"))
	s.setPreset("shop", `{}`)
	s.post("/profiles", "name", "me").is(ok)
	s.get("/presets").is(ok).lacks("These use it")
	s.post("/scripts/"+id+"/run", "mode", "schedule", "timezone", "UTC", "repeat", "daily", "time", "07:05", "preset", "shop", "profile", "me").is(ok)
	s.get("/presets").is(ok, "These use it", "the schedule")
	s.get(profilePage("me")).is(ok, "These use it", "the schedule")
}

func TestTheMCPPageShowsATokenThatOpensNoPage(t *testing.T) {
	s := setup(t)
	s.get("/mcp-settings").is(ok, vault.MCPToken(token)).lacks(token)
	s.post("/sign-in", "token", vault.MCPToken(token)).is(401)
}

func TestTheMCPPageNamesTheVariablesThatAClientNeeds(t *testing.T) {
	s := setup(t)
	s.get("/mcp-settings").is(ok).lacks(Blank)
	s.console.config.MCPBlanks = []string{"FEEDWRIGHT_SECRET_KEY"}
	s.get("/mcp-settings").is(ok, "FEEDWRIGHT_SECRET_KEY", "Replace each "+Blank)
}
