package mcpserver

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

func TestAToolIsListedInAFormThatClientsAccept(t *testing.T) {
	f := sqlite(t)
	long := "export_" + strings.Repeat("orders_", 12)
	const fields = idField + `,"数量":{"type":"integer","description":"How many."},"密码":{"type":"string","description":"Secret."}`
	f.publish("Probe", long, fields+`},"anyOf":[{"required":["数量"]},{"required":["all"]}],"$defs":{`, "")
	_, err := f.app.Presets.Set(t.Context(), "team", presets.PresetChange{Values: []byte(`{"密码":"s3cr3t-value"}`)})
	check(t, err)
	_, err = f.app.Publishing.Publish(t.Context(), "Probe", publishing.PublishChoice{Preset: new("team")})
	check(t, err)

	for _, version := range []string{"2025-03-26", firstStatelessVersion} {
		c := f.connect(version)
		listed, err := c.ListTools(t.Context(), nil)
		check(t, err)
		tool := listed.Tools[0]
		schema, err := json.Marshal(tool.InputSchema)
		check(t, err)
		if len("mcp__feedwright__"+tool.Name) > 64 || gjson.GetBytes(schema, "anyOf").Exists() || strings.Contains(string(schema), "Secret.") {
			t.Fatalf("clients refuse %s with %s", tool.Name, schema)
		}
		var amount string
		for name, property := range gjson.GetBytes(schema, "properties").ForEach {
			if !regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`).MatchString(name.Str) {
				t.Errorf("clients refuse the parameter %s", name)
			}
			if strings.Contains(property.Get("description").Str, "数量") {
				amount = name.Str
			}
		}
		has(t, tool.Description, `"anyOf":[{"required":["数量"]}`, "数量 is "+amount)

		// The script's own names still work.
		for name, parameter := range map[string]string{tool.Name: amount, long: "数量"} {
			started := c.call(false, name, fmt.Sprintf(`{"id":"1",%q:7615917337495251231}`, parameter))
			queued, err := f.app.Runner.Await(t.Context(), gjson.Get(started, "task_id").Str, 0)
			check(t, err)
			has(t, queued.Tool+string(queued.Input), long+`{"id":"1","数量":7615917337495251231`)
		}
		has(t, c.call(true, tool.Name, `{"id":"1"}`), "invalid_input")
		has(t, c.call(true, tool.Name, fmt.Sprintf(`{"id":"1",%q:"many"}`, amount)), "数量 is "+amount)
		has(t, c.call(true, tool.Name, fmt.Sprintf(`{"id":"1",%q:1,"数量":2}`, amount)), "twice")
		has(t, c.call(true, tool.Name, `{"id":"1","数量":2,"密码":"mine"}`), "leave it out")
	}
}

func TestAPageFitsOnceItIsEscaped(t *testing.T) {
	t.Parallel()
	for _, item := range []string{`{"id":"1","t":"灯"}`, `"\\\\\"\\\\"`, "\"\u2028<\""} {
		data := "[" + strings.Repeat(item+",", 20_000) + "0]"
		var joined strings.Builder
		for page := 1; page != 0; {
			r := &report{PublicReport: []byte(data), Message: strings.Repeat("\x01\"", maxText)}
			check(t, r.shorten(page))
			encoded, err := plainjson.Marshal(r)
			if check(t, err); len(encoded) > pageSize {
				t.Fatalf("page %d of %s has %d bytes", page, item, len(encoded))
			}
			joined.WriteString(r.Part)
			page = r.NextPage
		}
		if joined.String() != data {
			t.Errorf("the pages of %s do not add up to the data", item)
		}
	}
}
