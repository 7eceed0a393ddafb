package main

import (
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/task"
)

const longID = "7615917337495251231"

func TestALongNumberKeepsItsDigits(t *testing.T) {
	w := setup(t)
	const object = `{"id":` + longID + `}`
	file := w.script("https://shop.example", "({ input, variables }) => ({ data: { got: String(input.id), variable: String(variables.id) } })",
		"@sellerfeeds-execution-mode offscreen",
		`@sellerfeeds-tool {"name":"t","description":"d","inputSchema":{"type":"object","properties":{"id":{"type":"integer","description":"d"}},"required":["id"]}}`)
	w.run(exitOK, "script", "install", file, "--yes")

	w.run(exitOK, "preset", "set", "first", "--values", `{"id":1}`)
	w.run(exitOK, "preset", "set", "first", "id="+longID)
	exported := w.run(exitOK, "preset", "export", "first").stdout.String()
	w.run(exitOK, "preset", "import", w.write("presets.json", strings.ReplaceAll(exported, "first", "second")))
	w.run(exitOK, "preset", "show", "second").stdout.has(t, longID)

	for _, args := range [][]string{
		{"run", file, "-i", "id=" + longID},
		{"run", file, "--input", object},
		{"run", file, "--variables", object},
		{"run", file, "--preset", "second"},
		{"batch", file, w.write("rows.csv", "id\n"+longID+"\n")},
		{"batch", file, w.write("rows.jsonl", object+"\n")},
	} {
		report := decoded[task.Report](w.run(exitOK, append(args, "--json")...))
		got := strings.Join(strings.Fields(string(report.Input)+string(report.Data)), "")
		if !strings.HasPrefix(got, object+`{"got":"`+longID+`"`) {
			t.Errorf("%q gave the input and data %s", args, got)
		}
		shown := w.run(exitOK, "task", "show", report.TaskID).stdout.String()
		expect(t, "a rounded number in "+shown, strings.Count(shown, longID[:10]), strings.Count(shown, longID))
	}

	schedule := decoded[schedules.Schedule](w.run(exitOK, "schedule", "add", "Test", "--cron", "@daily", "-i", "id="+longID, "--json"))
	queued := decoded[task.Header](w.run(exitOK, "schedule", "run", schedule.ID, "--json"))
	w.run(exitOK, "task", "show", queued.TaskID).stderr.has(t, longID)

	w.run(exitOK, "test", w.write("a.test.yaml", "script: test.user.js\ncases:\n  - name: long\n    input: {id: "+longID+"}\n    variables: {id: "+longID+"0}\n"+
		"    expect: {data: {got: '"+longID+"', variable: '"+longID+"0'}}\n"))
}
