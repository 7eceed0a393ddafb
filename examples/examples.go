// Package examples holds userscripts for the demo shop.
package examples

import "embed"

// FS has every example, by its file name.
//
//go:embed *.user.js
var FS embed.FS
