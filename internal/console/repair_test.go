package console

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func (s *service) saveDraft(source string) (id string) {
	s.t.Helper()
	parsed, err := script.Parse([]byte(source))
	s.check(err)
	draft, err := s.app.Scripts.SaveDraft(s.t.Context(), parsed)
	s.check(err)
	return draft.ID
}

func TestADraftIsReviewedOrDiscarded(t *testing.T) {
	s := setup(t)
	draft := "/drafts/" + s.saveDraft(userscript("Probe", "() => 1"))
	s.get("/scripts").is(http.StatusOK, draft+"/review", "No scripts yet")
	s.post(draft+"/discard").is(http.StatusOK, "Discarded the draft of Probe.").lacks(draft)
	s.post(draft + "/review").is(http.StatusNotFound)

	s.saveDraft(userscript("Probe", "() => 1"))
	review := s.post(draft+"/review").is(http.StatusOK, "An AI client wrote this script.")
	s.post(review.path).is(http.StatusOK, "Installed Probe.")
	s.get("/scripts").is(http.StatusOK, "Probe").lacks(draft)
}

func TestFromAFailedTaskToAFix(t *testing.T) {
	s := setup(t)
	broken := userscript("Probe", `({ input, variables }) => {
  const appSecret = 'written-in-source';
  SellerFeeds.log('signing with ' + appSecret + variables.apiKey);
  return { message: document.querySelector('#gone').tagName + [input.id, input.password.length, variables.apiKey.length] };
}`)
	id := s.install(broken)
	s.setPreset("team", `{"apiKey":"from-the-preset"}`)
	program, err := s.app.Scripts.Installed(t.Context(), id)
	s.check(err)
	failed, err := s.app.Runner.Run(t.Context(), runner.Request{
		Program: program, Source: task.Manual, Params: task.Params{Preset: "team", Input: json.RawMessage(`{"id":"A1","password":"typed-by-hand"}`)},
	}, runner.Watcher{})
	s.check(err)

	p := s.signedIn()
	s.check(proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{"clipboardReadWrite", "clipboardSanitizedWrite"}}.Call(p.page.Browser()))
	p.open("/tasks/" + failed.TaskID)
	p.press("Copy for an AI")
	p.sees("Copied.")
	p.save("repair-task")
	copied := p.tab().MustEval(`() => navigator.clipboard.readText()`).Str()
	for _, part := range []string{"## The runtime", "const appSecret = '***'", `"id":"A1"`, "at line 8", "script_error", "signing with ***", "link \""} {
		if !strings.Contains(copied, part) {
			t.Errorf("the text lacks %q:\n%s", part, copied[max(0, len(copied)-3000):])
		}
	}
	for _, secret := range []string{"written-in-source", "from-the-preset", "typed-by-hand"} {
		if strings.Contains(copied, secret) {
			t.Errorf("the text has %q", secret)
		}
	}

	editor := "/scripts/" + id + "/edit?task=" + failed.TaskID
	s.get(editor).is(http.StatusOK, "A1").lacks("typed-by-hand")
	p.press("Edit and try")
	p.sees("Try it before you save")
	p.press("Try the change")
	p.sees("Line 8")
	p.inspect("editor-failed", false)
	p.fill("Source", strings.Replace(broken, "#gone", "body", 1))
	p.press("Try the change")
	p.sees("BODYA1,13,15")
	p.inspect("editor-tried", false)
	s.get("/scripts/"+id+"/source").is(http.StatusOK, "#gone")

	for _, more := range []string{"@connect other.example", "@require " + strings.Replace(s.url, "http:", "https:", 1) + "/a.js", "@inject-into page"} {
		s.post("/scripts/"+id+"/try", "source", userscript("Probe", "() => 1", more)).is(http.StatusUnprocessableEntity, "needs your approval")
	}
	expect(t, "the number of tasks", len(s.tasks()), 3)
	p.press("Save")
	p.sees("Saved Probe.")
}
