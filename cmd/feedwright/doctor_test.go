package main

import (
	"runtime"
	"testing"
)

func statuses(c *command) map[string]health {
	c.t.Helper()
	byName := map[string]health{}
	for _, f := range decoded[diagnosis](c).Checks {
		byName[f.Name] = f.Status
	}
	return byName
}

func TestDoctorOnAWorkingMachine(t *testing.T) {
	w := setup(t)
	c := w.run(exitOK, "doctor", "--json", "--no-sandbox")
	found := statuses(c)
	for name, want := range map[string]health{"data folder": healthy, "network": healthy, "scripts": healthy, "sandbox": doubtful} {
		expect(t, name, found[name], want)
	}
	c.stdout.has(t, `"ok":true`, "Chrome/", `"fonts"`, "pages and SellerFeeds.fetch go ")
}

func TestDoctorNamesEveryFault(t *testing.T) {
	w := setup(t)
	w.write("home", "a file in the data folder's place")
	w.run(exitMachine, "doctor", "--browser", w.path("no-browser")).stdout.has(t,
		"is a file, not a folder", "--home", "no-browser", "--browser", "not ready")
}

func TestVersion(t *testing.T) {
	w := setup(t)
	expect(t, "Go's version", decoded[build](w.run(exitOK, "version", "--json")).Go, runtime.Version())
}
