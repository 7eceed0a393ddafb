// Ivya prints the locator engine from node_modules as one script that defines the variable ivya.
//
//	go run ./packaging/ivya > inject/vendor/ivya.min.js
package main

import (
	"log"
	"os"

	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"node_modules/ivya/dist/index.js"}, Bundle: true, Format: api.FormatIIFE, GlobalName: "ivya",
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true, LegalComments: api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		log.Fatalf("%s. Run 'npm ci' first, in the repository's root", result.Errors[0].Text)
	}
	if _, err := os.Stdout.Write(result.OutputFiles[0].Contents); err != nil {
		log.Fatal(err)
	}
}
