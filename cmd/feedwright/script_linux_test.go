package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/scripts"
)

func TestAnInvalidEditIsKept(t *testing.T) {
	w := setup(t)
	w.run(exitOK, "script", "install", w.release("1"), "--yes")
	broken := w.spawn([]string{`VISUAL=sed -i "s/'1'/(mine/"`}, "script", "edit", "Test")
	broken.exits(exitRefused).stderr.has(t, "syntax error", "--from")
	drafts, _ := filepath.Glob(broken.temp + "/*/*.user.js")
	if len(drafts) != 1 || !strings.Contains(w.read(drafts[0]), "(mine") || w.installed().Edited {
		t.Errorf("the edit is not in %v alone", drafts)
	}

	good := w.spawn([]string{"VISUAL=", `EDITOR=sed -i "s/'1'/'mine'/"`}, "script", "edit", "Test")
	good.exits(exitOK)
	good.leavesNothing()
	expect(t, "edited", strings.Contains(w.installed().Source, "'mine'"), true)
}

func TestAKilledInstallLeavesTheOldScriptOrTheNew(t *testing.T) {
	w := setup(t)
	random := rand.New(rand.NewPCG(1, 2))
	origin := w.publisher()
	padding := "\n// " + strings.Repeat("x", 1<<12)
	source := func(version int) string {
		return fmt.Sprintf("// ==UserScript==\n// @name Test\n// @version %d\n// @match https://v%[1]d.example/*\n// @require %s/lib%[1]d.js\n// ==/UserScript==", version, origin) + padding
	}
	// The moment of the kill follows the outcomes, and so stays near the commit on any machine.
	delay, before := 200*time.Millisecond, 0
	for version := 1; version <= 16; version++ {
		w.write(fmt.Sprintf("lib%d.js", version), strings.Repeat(";", version))
		w.write("test.user.js", source(version))
		args := []string{"script", "install", origin + "/test.user.js", "--insecure", "--yes"}
		if before > 0 {
			args = []string{"script", "update", "--insecure", "--yes"}
		}
		p := w.spawn(nil, args...)
		select {
		case <-p.done:
		case <-time.After(delay/2 + time.Duration(random.Int64N(int64(delay)))):
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
			<-p.done
		}

		sites := decoded[[]scripts.ApprovedSite](w.run(exitOK, "script", "sites", "--json"))
		now := 0
		if len(decoded[[]scripts.ScriptSummary](w.run(exitOK, "script", "list", "--json"))) > 0 {
			s := w.installed()
			now, _ = strconv.Atoi(s.Version)
			if s.Source != source(now) || s.Edited || s.Libraries[0].Size != now || len(sites) != 1 || !slices.Contains(s.Sites, sites[0].Site) {
				t.Fatalf("version %d is half installed: %+v, %v", now, s.ScriptSummary, sites)
			}
		}
		switch now {
		case before:
			delay += delay / 3
		case version:
			delay -= delay / 4
		default:
			t.Fatalf("version %d is installed, want %d or %d", now, before, version)
		}
		if before = now; now > 0 && random.IntN(4) == 0 {
			w.run(exitOK, "script", "remove", "Test", "--yes")
			before = 0
		}
	}
}
