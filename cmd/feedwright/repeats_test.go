package main

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/task"
)

func TestAFlagWithTwoValuesIsRefused(t *testing.T) {
	w := setup(t)
	file := w.script("https://shop.example", "() => {}")
	refused := w.run(exitRefused, "run", file, "--profile", "us", "--json", "--profile=jp")
	refused.stderr.has(t, `--profile takes one value, and is given twice, as "us" and as "jp"`)
	expect(t, "the status", decoded[earlyEnd](refused).Status, task.Failed)
	w.run(exitRefused, "task", "list", "--home", w.path("other")).stderr.has(t, "--home takes one value")
	w.run(exitRefused, "batch", file, "rows.csv", "--strict", "--strict=false").stderr.has(t, "--strict takes one value")

	for _, line := range []string{
		"notify add n --kind feishu --secret hunter2 --secret hunter3",
		"notify add n --kind slack --url https://hooks.example/hunter2 --url https://hooks.example/hunter3",
		"profile set p --proxy http://a:hunter2@proxy.example --proxy http://a:hunter3@proxy.example",
		"task list --database postgres://a:hunter2@db.example --database postgres://a:hunter3@db.example",
		"run FILE --cdp-url ws://browser.example/hunter2 --cdp-url ws://browser.example/hunter3",
		`run FILE --variables {"a":"hunter2"} --variables {"a":"hunter3"}`,
		`run FILE --input {"a":"hunter2"} --input {"a":"hunter3"}`,
		`preset set p --values {"a":"hunter2"} --values {"a":"hunter3"}`,
		"run FILE -i id=hunter2 -i id=hunter3",
		"schedule add Test --cron @daily -i id=hunter2 -i id=hunter3",
		"preset set p id=hunter2 id=hunter3",
	} {
		args := strings.Fields(line)
		if args[1] == "FILE" {
			args[1] = file
		}
		c := w.run(exitRefused, args...)
		c.stderr.has(t, "is given twice")
		expect(t, "a secret in the refusal of "+line, strings.Contains(c.stderr.String(), "hunter"), false)
	}

	w.run(exitOK, "check", file, "--json", "--json", "--home", w.path("home"), "--url", "https://a.example/", "--url", "https://b.example/")
	w.run(exitOK, "preset", "set", "p", "id=1", "id=1")
}
