// Package docs holds the page of the manual that the program prints.
package docs

import _ "embed"

// AIGuide is ai-guide.md: all that a language model needs to know to write a script.
//
//go:embed ai-guide.md
var AIGuide string
