package mcpserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

func sqlite(t *testing.T) *fixture {
	t.Parallel()
	return setup(t, store.Config{Home: t.TempDir()})
}

func TestTheListFollowsChanges(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-03-26", "2025-11-25", firstStatelessVersion} {
		t.Run(version, func(t *testing.T) {
			f := sqlite(t)
			c := f.connect(version)
			c.lists("get_report")
			f.publish("Probe", "probe", idField, "")
			c.hearsOfChange()
			c.lists("get_report probe")
			has(t, c.report(c.start(`{"id":"1"}`), ""), `"status":"queued"`, "no process runs tasks")

			has(t, fmt.Sprint(f.publish("Twin", "probe", idField, "").Tools), `conflicts with a tool of "Probe"`)
			if _, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "probe", Arguments: map[string]string{"id": "1"}}); err == nil {
				t.Error("a withdrawn tool can be called")
			}
			c.hearsOfChange()
			_, err := f.app.Scripts.Enable(t.Context(), "Twin", false)
			check(t, err)
			c.hearsOfChange()
			c.lists("get_report probe")

			f.publish("Sloppy", "sloppy", `"id":{"type":"string"}`, "")
			time.Sleep(2 * pollInterval)
			if len(c.changes) > 0 {
				t.Error("list_changed came, and the list is the same")
			}
		})
	}
}

func TestOddSchemasHarmNoOther(t *testing.T) {
	f := sqlite(t)
	f.publish("Probe", "probe", `"id":{"type":["string","null"],"description":"Which.","x-mcp-header":"a b"}`, "")
	has(t, fmt.Sprint(f.publish("Huge", "huge", `"id":{"type":"number","description":"Which.","examples":[2e308]}`, "").Tools), "too large")
	f.server.add(&mcp.Tool{Name: "refused"})
	f.connect(firstStatelessVersion).lists("get_report probe")
}

func TestPresetAndProfile(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		f := setup(t, config)
		f.publish("Probe", "probe", idField+`,"token":{"type":"string","description":"Secret."}`, "")
		_, err := f.app.Presets.Set(t.Context(), "team", presets.PresetChange{Values: []byte(`{"id":"saved-id","token":"s3cr3t-value"}`)})
		check(t, err)
		_, err = f.app.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
		check(t, err)
		_, err = f.app.Publishing.Publish(t.Context(), "Probe", publishing.PublishChoice{Preset: new("team"), Profile: new("shop")})
		check(t, err)

		c := f.connect(firstStatelessVersion)
		listed, err := c.ListTools(t.Context(), nil)
		check(t, err)
		tool := listed.Tools[1]
		has(t, tool.Description, "get_report", "Findings")
		if schema := fmt.Sprint(tool.InputSchema); strings.Contains(schema, "token") || strings.Contains(schema, "saved-id") || tool.OutputSchema != nil {
			t.Errorf("the tool shows too much: %+v", tool)
		}
		has(t, c.call(true, "probe", `{"token":"mine"}`), "token", "leave it out")
		has(t, c.call(true, "probe", `{"id":5}`), "invalid_input", "id")

		id := c.start(`{}`)
		check(t, f.store.Update(t.Context(), func(tx *store.Tx) error {
			_, err := tx.PauseProfile(t.Context(), "shop", "blocked")
			return err
		}))
		has(t, c.report(id, ""), "paused", "profile resume shop")
		for _, other := range []string{f.manualTask(), task.NewID(), `\u0000`} {
			has(t, c.call(true, reportToolName, `{"task_id":"`+other+`"}`), "no such task")
		}
		has(t, c.call(true, reportToolName, `{"task_id":"`+id+`","wait":5}`), "wait_seconds")

		check(t, f.app.Presets.Remove(t.Context(), "team"))
		c.lists("get_report")
	})
}

func TestReportsAndFiles(t *testing.T) {
	f := sqlite(t)
	f.publish("Probe", "probe", idField, `SellerFeeds.log('a private line');
		if (input.id === 'bad') throw new Error('sold out');
		return { data: input.id === 'big' ? '货'.repeat(30000) : { source }, files: [
			{ name: '结果.md', content: '# 好' }, { name: 'a.bin', content: '/wA=', encoding: 'base64' }] };`)
	c := f.connect("2025-11-25")
	good, bad, big, manual := c.start(`{"id":"1"}`), c.start(`{"id":"bad"}`), c.start(`{"id":"big"}`), f.manualTask()
	standIn := f.app.Runner.StartStandIn(t.Context(), 1)
	for id, want := range map[string]task.Status{good: task.Succeeded, bad: task.Failed, big: task.Succeeded, manual: task.Succeeded} {
		standIn.Take(id)
		f.ends(id, want, time.Minute)
	}
	check(t, standIn.Leave(t.Context()))
	has(t, c.report(good, ""), `"public_report":{"source":"mcp"}`, fileURI(good, 2))
	want := `{"task_id":"` + bad + `","status":"failed","message":"","error":{"code":"script_error","message":"sold out"},"links":[],"files":[]}`
	if got := c.report(bad, ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	var joined strings.Builder
	for page := 1; page != 0; {
		var r report
		check(t, json.Unmarshal([]byte(c.report(big, fmt.Sprint(`,"page":`, page))), &r))
		has(t, r.Note, "3 pages")
		joined.WriteString(r.Part)
		page = r.NextPage
	}
	has(t, c.call(true, reportToolName, `{"task_id":"`+big+`","page":4}`), "last is 3")
	data := `"` + strings.Repeat("货", 30000) + `"`
	if joined.String() != data {
		t.Error("the pages do not add up to the data")
	}

	for uri, content := range map[string]string{fileURI(good, 1): "# 好", fileURI(good, 2): "\xff\x00", reportURI(big): data} {
		read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		check(t, err)
		has(t, read.Contents[0].Text+string(read.Contents[0].Blob), content)
	}
	for _, uri := range []string{fileURI(good, 0), fileURI(good, 3), fileURI(bad, 1), fileURI(manual, 1), reportURI(manual)} {
		_, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		has(t, fmt.Sprint(err), "not found")
	}
}

func TestAWaitEndsWithTheServer(t *testing.T) {
	f := sqlite(t)
	f.publish("Probe", "probe", idField, "")
	c := f.connect(firstStatelessVersion)
	id := c.start(`{"id":"1"}`)
	began := time.Now()
	time.AfterFunc(100*time.Millisecond, f.server.EndWaits)
	has(t, c.report(id, `,"wait_seconds":1e30`), `"status":"queued"`)
	if time.Since(began) >= maxWait {
		t.Error("the wait ran to its end")
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	f := sqlite(t)
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"localhost", "", http.StatusOK},
		{"proxy.example", "", http.StatusOK},
		{"localhost", "https://other.example", http.StatusForbidden},
		{"other.example", "http://other.example", http.StatusForbidden},
	} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, f.url, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
		check(t, err)
		req.Host, req.Close = c.host, true
		req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Origin": {c.origin}}
		res, err := http.DefaultClient.Do(req)
		check(t, err)
		check(t, res.Body.Close())
		if res.StatusCode != c.want {
			t.Errorf("%+v: status %d", c, res.StatusCode)
		}
	}
}

func TestTheStandInRunsOnlyWhatNoWorkerWould(t *testing.T) {
	f := sqlite(t)
	f.publish("Probe", "probe", idField, `if (input.id === 'hang') await new Promise(() => {});`)
	c := f.connect(firstStatelessVersion)
	check(t, f.store.SaveWorker(t.Context(), store.Worker{ID: "other", Concurrency: 1}))
	standIn := f.app.Runner.StartStandIn(t.Context(), 1)
	manual, first := f.manualTask(), c.start(`{"id":"1"}`)
	standIn.Take(first)
	f.ends(first, task.Queued, 1500*time.Millisecond)
	check(t, f.store.RemoveWorker(t.Context(), "other"))
	f.ends(first, task.Succeeded, time.Minute)

	hanging, behind, adopted := c.start(`{"id":"hang"}`), c.start(`{"id":"2"}`), c.start(`{"id":"3"}`)
	standIn.Take(hanging)
	standIn.Take(behind)
	standIn.Adopt(adopted)
	f.ends(behind, task.Queued, 1500*time.Millisecond)
	check(t, standIn.Leave(t.Context()))
	for id, want := range map[string]task.Status{hanging: task.Cancelled, behind: task.Cancelled, adopted: task.Queued, manual: task.Queued} {
		f.ends(id, want, 0)
	}
}

func TestALongNumberKeepsItsDigits(t *testing.T) {
	f := sqlite(t)
	f.publish("Probe", "probe", `"id":{"type":"integer","description":"Which."}`, "")
	for _, version := range []string{"2025-03-26", firstStatelessVersion} {
		queued, err := f.app.Runner.Await(t.Context(), f.connect(version).start(`{"id":7615917337495251231}`), 0)
		check(t, err)
		has(t, string(queued.Input), `{"id":7615917337495251231}`)
	}
}
