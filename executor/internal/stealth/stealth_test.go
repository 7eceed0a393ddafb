package stealth

import (
	"flag"
	"os"
	"strings"
	"testing"

	upstream "github.com/go-rod/stealth"
)

var update = flag.Bool("update", false, "copy the script from its module")

func TestTheCopyIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile("stealth.min.js", []byte(upstream.JS), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	if source != upstream.JS {
		t.Error("stealth.min.js differs from the module's script: run 'make generate'")
	}
	if !strings.Contains(Script([]string{"zh-CN"}), `languages:["zh-CN"]`) {
		t.Error("the script no longer has the option for languages")
	}
}
