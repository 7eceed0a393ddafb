// Package stealth holds the script of github.com/go-rod/stealth, as a generated copy. Importing that
// module would link rod, whose init reads os.Args and adds a flag to every program that imports executor.
package stealth

import (
	_ "embed"
	"encoding/json"
	"strings"
)

//go:generate go test -run TestTheCopyIsCurrent -update

//go:embed stealth.min.js
var source string

// Script fills in the one option that would contradict a profile: left empty, it means English.
func Script(languages []string) string {
	list, _ := json.Marshal(languages) // strings always encode
	return strings.Replace(source, "languages:[]", "languages:"+string(list), 1)
}
