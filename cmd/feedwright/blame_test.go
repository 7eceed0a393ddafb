package main

import (
	"os"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

func TestRefusalsExitWith2AndNameTheirRemedy(t *testing.T) {
	w := setup(t)
	const tool = `@sellerfeeds-tool {"name":"t","inputSchema":{"type":"object","required":["id"],"properties":{"id":{"type":"string","minLength":2}}}}`
	anySite := w.write("any.user.js", "// ==UserScript==\n// @name Any\n// @match https://*/*\n// ==/UserScript==\n")
	file := w.script(w.site(200, "<p>"), "() => 1", "@version 1", tool)
	plain, rows := w.write("plain.txt", "a=1"), w.write("rows.csv", "id\nA1\n")
	w.run(exitOK, "script", "install", file, "--yes")
	w.run(exitOK, "preset", "set", "p", "a=1")
	w.run(exitOK, "profile", "set", "shop")
	w.run(exitOK, "notify", "add", "ops", "--kind", "webhook", "--url", "https://ops.example/")
	w.run(exitOK, "script", "install", anySite, "--yes")
	w.run(exitOK, "script", "disable", "Any")
	fill := strings.NewReplacer(
		"$script", file, "$any", anySite, "$plain", plain, "$rows", rows, "$dir", w.dir, "$missing", w.path("missing"),
		"$gbk", w.write("gbk.csv", "id\n\xb6\xa9\n"), "$short", w.write("short.csv", "id\nx\n"), "$yaml", w.write("bad.yaml", "nope: 1"),
	)
	for line, want := range map[string]string{
		"nope":                                             "unknown command",
		"run":                                              "missing",
		"run $script --nope":                               "--nope",
		"run $script --timeout soon":                       "--timeout",
		"run $script --url a --url b":                      "twice",
		"run $script --config $yaml":                       "unknown setting",
		"run $script --config $missing":                    "missing",
		"run $script --input {":                            "--input",
		"run $script --input @$missing":                    "cannot read",
		"run $script -i id":                                "FIELD=VALUE",
		"run $script -i id=x":                              "id",
		"run $script -i id=A1 --out $plain":                "not a folder",
		"run $script -i id=A1 --block all":                 "block",
		"run $script -i id=A1 --host-map a":                "",
		"run $script -i id=A1 --preset no":                 "feedwright preset list",
		"run $script -i id=A1 --profile no":                "feedwright profile list",
		"run $any":                                         "--url",
		"run Any":                                          "feedwright script enable",
		"run Nothing":                                      "feedwright script list",
		"batch $script $missing":                           "cannot read",
		"batch $script $dir":                               "",
		"batch $script $gbk":                               "--encoding",
		"batch $script $plain":                             "--field",
		"batch $script $short":                             "row 2",
		"batch $script $rows --sheet A":                    "--sheet",
		"batch $script $rows --export $dir/a.x":            "cannot export",
		"batch $script $rows --concurrency 9999":           "concurrency",
		"batch $script $rows --delay -1s":                  "",
		"batch $script $rows --field no":                   "",
		"batch --resume no":                                "feedwright batch list",
		"new $script":                                      "already exists",
		"new $plain/a.user.js":                             "",
		"new $dir/a --mode no":                             "--mode",
		"test $missing":                                    "missing",
		"test $yaml":                                       "nope",
		"script install $script":                           "feedwright script remove",
		"script install $plain":                            "",
		"script install http://a.test/a.user.js":           "HTTPS",
		"script update Test":                               "no address",
		"script remove Test":                               "--yes",
		"script export Test --out $plain":                  "--force",
		"script export Test --out $missing/a":              "cannot write",
		"script publish Test --preset no":                  "feedwright preset list",
		"preset set p --unset b":                           "feedwright preset show",
		"preset set p --values []":                         "",
		"preset import $plain":                             "not valid JSON",
		"profile set shop --viewport big":                  "",
		"profile set shop --proxy no":                      "proxy",
		"profile import shop $plain":                       "--domain",
		"profile export shop --format no":                  "format",
		"profile export shop --format header --out $dir/h": "--domain",
		"task show no":                                     "feedwright task list",
		"task list --since never":                          "--since",
		"task list --status no":                            "",
		"task list --limit 99999":                          "",
		"schedule add Test":                                "--cron",
		"schedule add Test --cron never":                   "rule",
		"schedule add Test --at 2001-01-01":                "",
		"schedule add Test --cron @daily":                  "id",
		"notify add ops --kind fax --url x":                "kind",
		"notify log --state no":                            "state",
		"notify test no":                                   "feedwright notify list",
		"serve --listen nowhere":                           "--listen",
		"worker --concurrency 0":                           "concurrency",
		"completion no":                                    "bash",
	} {
		args := append(strings.Fields(line), "--json")
		for i := range args {
			args[i] = fill.Replace(args[i])
		}
		c := w.start(args...)
		<-c.done
		if c.status != int(exitRefused) {
			t.Errorf("%s: exit status %d, want 2\n%s", line, c.status, &c.stderr)
		} else if message := decoded[earlyEnd](c).Error.Message; !strings.Contains(message, want) {
			t.Errorf("%s: no %q in %q", line, want, message)
		}
	}
}

func TestAFaultOfTheMachineExitsWith3(t *testing.T) {
	w := setup(t)
	if err := os.MkdirAll(w.path("home/api.token"), 0o700); err != nil {
		t.Fatal(err)
	}
	failure := decoded[earlyEnd](w.run(exitMachine, "serve", "--listen", "127.0.0.1:0", "--json")).Error
	expect(t, "the code", failure.Code, task.CodeInternalError)
}

func TestAFailedTaskNamesItsFlag(t *testing.T) {
	w := setup(t)
	file := w.script(w.site(200, "<p>"), "() => new Promise(() => {})")
	report := decoded[task.Report](w.run(exitFailed, "run", file, "--timeout", "1s", "--json", "--out", w.path("out")))
	for _, message := range []string{report.Error.Message, w.run(exitOK, "task", "show", report.TaskID).stderr.String()} {
		expect(t, "the count of --timeout in "+message, strings.Count(message, "--timeout"), 1)
	}
}
