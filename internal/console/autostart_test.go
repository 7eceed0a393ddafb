package console

import (
	"net/http"
	"testing"
)

func TestTheSwitchForStartingAtLogin(t *testing.T) {
	s := setup(t)
	s.get("/schedules").is(http.StatusOK, "Start Feedwright when I log in", `aria-checked="false"`)
	s.post("/autostart", "on", "yes").is(http.StatusOK, `aria-checked="true"`)
	state, err := s.console.config.Autostart.State()
	s.check(err)
	expect(t, "the entry", state, "on")
	s.post("/autostart", "on", "").is(http.StatusOK, `aria-checked="false"`)

	s.console.config.Autostart = nil
	s.get("/schedules").is(http.StatusOK).lacks("/autostart")
	s.post("/autostart", "on", "yes").is(http.StatusNotFound)
}
