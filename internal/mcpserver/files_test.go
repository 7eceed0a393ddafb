package mcpserver

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/feedwright/feedwright/internal/store"
)

func TestACallBringsItsFilesAndReadsNoPath(t *testing.T) {
	t.Parallel()
	f := setup(t, store.Config{Home: t.TempDir()})
	f.publish("Probe", "probe", `"id":{"type":"string","format":"file","description":"A file."}`, "")
	c := f.connect(firstStatelessVersion)
	listed, err := c.ListTools(t.Context(), nil)
	check(t, err)
	schemas, err := json.Marshal(listed.Tools)
	check(t, err)
	has(t, string(schemas), `"_files":{`, `"format":"file"`)

	for given, want := range map[string]string{`"content":"灯"`: "灯", `"content":"AP8=","encoding":"base64"`: "\x00\xff"} {
		id := c.start(`{"id":"a.bin","_files":[{"name":"a.bin",` + given + `}]}`)
		if content, err := f.store.InputFile(t.Context(), id, "a.bin"); string(content) != want {
			t.Errorf("%s was kept as %q: %v", given, content, err)
		}
	}
	path := filepath.Join(t.TempDir(), "private.txt")
	check(t, os.WriteFile(path, []byte("private"), 0o600))
	has(t, c.call(true, "probe", fmt.Sprintf(`{"id":%q}`, path)), "reads no path")
	has(t, c.call(true, "probe", `{"id":"a","_files":[{"name":"a"}]}`), "must be a list")
	has(t, c.call(true, "probe", `{"id":"a","_files":[{"name":"a","content":"?","encoding":"base64"}]}`), "not valid base64")
}
