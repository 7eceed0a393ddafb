// Ivya prints the locator engine from node_modules as one script that defines the variable ivya.
//
//	go run ./packaging/ivya > inject/vendor/ivya.min.js
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// entry adds to the engine what a page's outline needs.
const entry = `export * from "./index.js";
export { beginAriaCaches, endAriaCaches, getAriaDisabled, getAriaRole, getElementAccessibleName } from "./publicUtils.js";`

// updates bring ivya's roles to where browsers and Playwright are. The functions that they call are in inject/agent/states.js.
var updates = map[string]string{
	"TH: (e) => {":                        `SEARCH: () => "search", TH: (e) => { return headerCellRole(e);`,
	"function getAriaDisabled(element) {": "function getAriaDisabled(element) { return isDisabled(element);",
}

func update(file api.OnLoadArgs) (api.OnLoadResult, error) {
	content, err := os.ReadFile(file.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	source := string(content)
	for old, updated := range updates {
		if strings.Count(source, old) != 1 {
			return api.OnLoadResult{}, fmt.Errorf("ivya has changed at %q: see whether it still needs this update", old)
		}
		source = strings.Replace(source, old, updated, 1)
	}
	return api.OnLoadResult{Contents: &source}, nil
}

func main() {
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry, ResolveDir: "node_modules/ivya/dist"}, Bundle: true, Format: api.FormatIIFE, GlobalName: "ivya",
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true, LegalComments: api.LegalCommentsNone,
		Plugins: []api.Plugin{{Name: "updates", Setup: func(build api.PluginBuild) {
			build.OnLoad(api.OnLoadOptions{Filter: `src-.*\.js$`}, update)
		}}},
	})
	if len(result.Errors) > 0 {
		log.Fatalf("%s. Run 'npm ci' first, in the repository's root", result.Errors[0].Text)
	}
	if _, err := os.Stdout.Write(result.OutputFiles[0].Contents); err != nil {
		log.Fatal(err)
	}
}
