package main

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestNoticesFollowThePlatform(t *testing.T) {
	const onlyOnLinux = "github.com/prometheus/procfs@"
	for _, goos := range []string{"linux", "windows"} {
		text, err := notices(t.Context(), goos, "amd64")
		if err != nil {
			t.Fatal(err)
		}
		for part, want := range map[string]bool{
			"\nGo: LICENSE\n":                true,
			"\ngithub.com/riverqueue/river@": true,
			"Mozilla Public License":         true,
			"puppeteer-extra-plugin-stealth": true,
			"vendor/ivya.LICENSE":            true,
			"vendor/ivya-playwright.LICENSE": true,
			"\ngithub.com/go-rod/rod@":       false, // its init would change the flags of any program
			onlyOnLinux:                      goos == "linux",
			"\ngithub.com/emersion/go-smtp@": false, // only tests use it
		} {
			if strings.Contains(text, part) != want {
				t.Errorf("on %s, whether the notices have %q is not %v", goos, part, want)
			}
		}
	}
}

func TestLicencesOfOnePackage(t *testing.T) {
	var p linked
	p.Module.Path, p.Module.Version, p.Module.Dir = "example.com/m", "v1.0.0", t.TempDir()
	p.Dir, p.EmbedFiles = p.Module.Dir+"/a/b", []string{"static/vendor/x.js"}
	texts := map[string]string{}
	if err := p.addLicences(texts); err == nil {
		t.Error("a module with no licence was accepted")
	}

	err := os.CopyFS(p.Module.Dir, fstest.MapFS{
		"LICENSE": {}, "a/NOTICE.txt": {}, "a/b/license.go": {}, "a/b/static/vendor/x.LICENSE": {}, "unlinked/LICENSE": {},
	})
	if err == nil {
		err = p.addLicences(texts)
	}
	want := []string{"example.com/m@v1.0.0: LICENSE", "example.com/m@v1.0.0: a/NOTICE.txt", "example.com/m@v1.0.0: a/b/static/vendor/x.LICENSE"}
	if got := slices.Sorted(maps.Keys(texts)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
