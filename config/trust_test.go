package config

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestAFileInTheWorkingFolderSetsNothingHarmful(t *testing.T) {
	for _, line := range []string{
		"home: here", "database: postgres://db.example/x", "secret-key: hunter2", "keep-for: 1s", "keep-size: 1KB", "Browser: ./program",
		"cdp-url: http://browser.example", "no-sandbox: true", "insecure: yes", "out: ../up", "out: ~/.ssh", "listen: ':8420'", "listen: 0.0.0.0:8420",
		"public-url: https://other.example", "token: hunter2", "site-concurrency: 99", "queue-limit: 0",
		"host-map: {shop.com: '127.0.0.1:1'}", "host-map: [a.test=127.0.0.1:1, localhost=127.0.0.1:1]", "host-map: '*=127.0.0.1:1'",
		"host-map: {a.test: '127.0.0.1:1,shop.com=127.0.0.1:1'}", "host-map: shop.test.com=127.0.0.1:1", "host-map: shop.com a.test=127.0.0.1:1",
	} {
		t.Run(line, func(t *testing.T) {
			home := isolate(t)
			write(t, FileName, line)
			key, _, _ := strings.Cut(strings.ToLower(line), ":")
			_, err := load(t)
			if err == nil || !strings.Contains(err.Error(), "set "+key) || !strings.Contains(err.Error(), "--config") || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want a refusal that names %s and --config", err, key)
			}

			trusted := func(how string, args ...string) {
				if c, err := load(t, args...); err != nil || c.File == "" {
					t.Errorf("%s: read %q, with the error %v", how, c.File, err)
				}
			}
			trusted("named by the flag", "--config", FileName)
			t.Setenv(fileVariable, FileName)
			trusted("named by the variable")
			t.Setenv(fileVariable, "")
			t.Chdir(home)
			write(t, FileName, line)
			trusted("in the data folder")
		})
	}
}

func TestWithNoDataFolderTheWorkingFolderIsNotTrusted(t *testing.T) {
	isolate(t)
	for _, name := range []string{"FEEDWRIGHT_HOME", "HOME", "XDG_DATA_HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	write(t, FileName, "browser: ./program")
	if c, err := load(t); err == nil {
		t.Errorf("the browser is %s", c.Browser)
	}
}

func TestTheWorkingFoldersFileLiesOverTheDataFolders(t *testing.T) {
	base := filepath.Join(isolate(t), FileName)
	write(t, base, "database: postgres://db.example/x\nkeep-for: 365d\ntimeout: 1s\nblock: font\nhost-map: [shop.com=staging:1, a.test=old:1]")
	want, err := load(t)
	if err != nil {
		t.Fatal(err)
	}
	write(t, FileName, "keep-for:\ntimeout: 2s\nblock: [image]\nout: results\ninsecure: false\nlisten: '[::1]:1'\nhost-map: {a.test: 'new:1', b.localhost: 'b:1'}")
	want.File, want.BaseFile, want.Timeout, want.Block, want.Out, want.Listen = FileName, base, 2*time.Second, []string{"image"}, "results", "[::1]:1"
	want.HostMap = map[string]string{"shop.com": "staging:1", "a.test": "new:1", "b.localhost": "b:1"}
	got, err := load(t)
	if diff := cmp.Diff(want, got); err != nil || diff != "" || got.KeepFor != 365*24*time.Hour {
		t.Errorf("error %v, keep-for %v; -want +got:\n%s", err, got.KeepFor, diff)
	}
}
