package translate

import (
	"regexp"
	"strings"
	"testing"
)

var (
	shellAdvice = regexp.MustCompile(`(^|[^\w-])--[a-z]+|feedwright (batch|check|demo|doctor|mcp|new|notify|preset|profile|run|schedule|script|serve|task|test|worker)\b`)
	// Chrome's own switches are no flags of Feedwright.
	chromeSwitch = regexp.MustCompile(`--(remote-debugging-[\w-]+|user-data-dir|host-resolver-rules|cask)`)
	curlOption   = regexp.MustCompile(`\|--(cookie|header)\)`)
)

// The layers below the front ends name a setting, and each front end says how it is given.
func TestLowerLayersAdviseNoFlagOrCommand(t *testing.T) {
	advises := func(text string) bool {
		return shellAdvice.MatchString(chromeSwitch.ReplaceAllString(text, "")) && !curlOption.MatchString(text)
	}
	for text, file := range sourceTexts(t) {
		if advises(text) && !strings.HasSuffix(file, "chrome/flags.go") {
			t.Errorf("%s: %s", file, text)
		}
	}
	for _, entries := range catalog() {
		for _, e := range entries {
			if advises(e.chinese) {
				t.Errorf("the catalog: %s", e.chinese)
			}
		}
	}
}
