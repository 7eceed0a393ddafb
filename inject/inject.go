// Package inject holds the JavaScript that runs in the browser, and the messages that it
// exchanges with the executor. It serves the executor alone, and is not part of the stable API.
package inject

import (
	"bytes"
	"embed"
	"fmt"
	"strings"
	"sync"
)

//go:embed *.js
var files embed.FS

// The names under which stack traces show injected code.
const (
	shimURL   = "feedwright-shim"
	scriptURL = "feedwright-script"
)

// expression returns code that evaluates call in a scope of its own, which holds the named files.
func expression(call string, names ...string) string {
	var b strings.Builder
	b.WriteString("(() => { 'use strict';\n")
	for _, name := range names {
		source, err := files.ReadFile(name + ".js")
		if err != nil {
			panic(err) // the names are constants
		}
		b.Write(source)
	}
	fmt.Fprintf(&b, "return %s;\n})()\n//# sourceURL=%s", call, shimURL)
	return b.String()
}

var shim = sync.OnceValue(func() string {
	return expression("createShim()", "bridge", "values", "journal", "fetch", "wipe", "shim")
})

// Shim evaluates to an object with the methods load, start, receive and retire. It holds nothing of any task.
func Shim() string { return shim() }

// Wipe, run at the start of each document, clears what the tab's last task left.
func Wipe(mark string) string {
	return expression(fmt.Sprintf("wipeIfMarked(%q)", mark), "wipe")
}

// Pause, run at the start of each document, stops at runAt in a function called name.
func Pause(runAt, name string) string {
	return expression(fmt.Sprintf("pauseAt(%q, function %s() { debugger; })", runAt, name), "pause")
}

// File is a script or one of its libraries.
type File struct {
	Name   string
	Source []byte
}

// Program is a script followed by its libraries.
type Program []File

// Function returns the function to call on the shim, with a [Setup], to run the program.
// The script comes first, so that its lines keep their numbers, though the libraries run first.
func (p Program) Function() string {
	var b bytes.Buffer
	b.WriteString("function () { this.load(arguments[0], function (SellerFeeds, unsafeWindow, GM_info) { return function () { arguments[0](async function () {")
	b.Write(p[0].Source)
	b.WriteString("\n});")
	for _, library := range p[1:] {
		b.Write(library.Source)
		b.WriteString("\n;")
	}
	b.WriteString("} }) }\n//# sourceURL=" + scriptURL + "\n")
	return b.String()
}
