package main

import "testing"

func TestAFileOverAnAddressKeepsItsUpdates(t *testing.T) {
	w := setup(t)
	publish := func(version string) { w.write("public.user.js", w.read(w.release(version))) }
	publish("1")
	address := w.publisher() + "/public.user.js"
	w.run(exitOK, "script", "install", address, "--yes", "--insecure")
	for _, version := range []string{"2", "3"} {
		w.run(exitOK, "script", "install", w.release(version)).stderr.has(t, "updates from", address)
	}
	w.run(exitOK, "script", "show", "Test").stdout.has(t, "test.user.js", address)
	w.run(exitOK, "script", "update", "--insecure", "--json").stdout.has(t, `"current"`)
	publish("4")
	w.run(exitOK, "script", "update", "Test", "--insecure")
	expect(t, "the version", w.installed().Version, "4")

	w.run(exitOK, "script", "install", w.release("5", "@updateURL none")).stderr.has(t, "gets no more updates")
}

func TestAVersionThatDropsItsUpdateAddressSaysSo(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", "--yes", w.release("1", "@updateURL https://shop.example/a.user.js"))
	w.run(exitOK, "script", "install", w.release("2")).stderr.has(t, "gets no more updates")
	w.run(exitOK, "script", "install", w.release("3"), "--dry-run", "--json").stdout.has(t, `"endsUpdates":false`)
}
