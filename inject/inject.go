// Package inject holds the JavaScript that runs in the browser, and the messages that it
// exchanges with the executor. It serves the executor alone, and is not part of the stable API.
package inject

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

//go:embed *.js agent/*.js api/*.js collect/*.js inspect/*.js vendor/*.js
var files embed.FS

// The names under which stack traces show injected code.
const (
	shimURL   = "feedwright-shim"
	scriptURL = "feedwright-script"
)

func read(name string) string {
	source, err := files.ReadFile(name + ".js")
	if err != nil {
		panic(err) // the names are constants
	}
	return string(source)
}

// function returns a strict function that evaluates call in a scope of its own, which holds the named files.
func function(parameters, call string, names ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "(function (%s) { 'use strict';\n", parameters)
	for _, name := range names {
		b.WriteString(read(name))
	}
	fmt.Fprintf(&b, "return %s;\n})", call)
	return b.String()
}

const shimTrailer = ";\n//# sourceURL=" + shimURL

var shimFiles = []string{"base64", "bridge", "values", "journal", "work", "callers", "platform", "page-policy", "fetch", "input", "wipe", "shim"}

var pageFiles = []string{"stored-values", "api/calls", "api/locator", "api/page", "api/expect", "api/feedwright"}

// ShimParts says what a shim has besides SellerFeeds. A script pays only for the parts that it uses.
type ShimParts struct {
	// Page is the Feedwright global, and Manager the functions of userscript managers.
	Page, Manager bool
}

var shims = map[ShimParts]func() string{
	{}:                          shimOf("createShim()"),
	{Page: true}:                shimOf("createShim(openFeedwright)", pageFiles...),
	{Manager: true}:             shimOf("createShim(undefined, openManager)", "manager", "manager-request"),
	{Page: true, Manager: true}: shimOf("createShim(openFeedwright, openManager)", append([]string{"manager", "manager-request"}, pageFiles...)...),
}

func shimOf(call string, more ...string) func() string {
	return sync.OnceValue(func() string { return function("JSON, evaluate", call, slices.Concat(shimFiles, more)...) })
}

// Shim evaluates to the object through which the runner talks to a script: see shim.js. It holds nothing of
// any task. The mark, of letters and digits, is the tab's.
func Shim(mark string, parts ShimParts) string {
	return shims[parts]() + fmt.Sprintf("(typeof _%[1]s === 'undefined' ? JSON : _%[1]s, typeof _%[1]s === 'undefined' ? eval : _%[1]s.eval)", mark) + shimTrailer
}

// Agent evaluates to the runner's helper in a document, with the locator engine: see agent/agent.js. A document gets one.
var Agent = sync.OnceValue(func() string {
	return "globalThis.agent ??= " + function("", "createAgent()", "vendor/ivya.min", "base64", "stored-values", "agent/states", "agent/aim", "agent/operations", "agent/agent") + "()" + shimTrailer
})

// Subject is what a script's code is evaluated on, as that code's first arguments.
type Subject string

// The subjects of an [Evaluation].
const (
	OnPage     Subject = ""
	OnElement  Subject = "this, "
	OnElements Subject = "elements, "
)

// Evaluation is a function for a page's main world. It takes a list with the code's encoded argument, and then any elements.
func Evaluation(code string, isFunction bool, subject Subject) string {
	if !isFunction {
		code = "(0, eval)(" + literal(code) + ")"
	}
	return "async function (encoded, ...elements) { const code = (" + code + "\n), codec = " + function("", "{ decodeStored, encodeStored, describeLoosely }", "base64", "stored-values") + `();
		const value = typeof code === 'function' ? code(` + string(subject) + `await codec.decodeStored(encoded[0])) : code;
		return codec.encodeStored(await value, new Map(), codec.describeLoosely) }`
}

// AskScriptFirst makes a page's dialogs send an event of this name before they open.
func AskScriptFirst(event string) string {
	return function("", "askScriptFirst("+literal(event)+")", "dialogs") + "()"
}

// AdoptStyle gives the top document a style sheet, also before it has an element, and whatever its policy.
func AdoptStyle(css string) string {
	return "if (window === top) { const sheet = new CSSStyleSheet(); sheet.replaceSync(" + literal(css) + "); document.adoptedStyleSheets.push(sheet) }"
}

// PageHTML evaluates to the start of the document's HTML, with its shadow roots.
func PageHTML(maxLength int) string {
	return function("", fmt.Sprintf("pageHTML(%d)", maxLength), "evidence") + "()" + shimTrailer
}

// Prepare runs at the start of each document. It clears what the tab's last task left, and keeps
// the real JSON functions and eval for a shim in the main world. A page cannot list such a constant.
func Prepare(mark string) string {
	return fmt.Sprintf("const _%s = Object.freeze({ parse: JSON.parse, stringify: JSON.stringify, eval });\n", mark) +
		function("", fmt.Sprintf("wipeIfMarked(%q)", mark), "wipe") + "()" + shimTrailer
}

// StopPoint is an element that makes the HTML parser stop, so that the code of [Pause] gets its turn. That removes it again.
const StopPoint = `<script type="feedwright"></script>`

// Pause runs at the start of each document, and stops at runAt in a function called name.
func Pause(runAt, name string) string {
	return function("", fmt.Sprintf("pauseAt(%q, function %s() { debugger; })", runAt, name), "pause") + "()" + shimTrailer
}

// ShowsPasswordField evaluates to whether a person would see one in the document.
func ShowsPasswordField() string {
	return function("", "showsPasswordField(document)", "password") + "()" + shimTrailer
}

// ReadDatabases evaluates, in a page of origin, to a [DatabaseCopy] in JSON of at most limit bytes.
func ReadDatabases(origin string, limit int) string {
	return function("", fmt.Sprintf("readDatabases(%s, %d)", literal(origin), limit), "base64", "stored-values", "databases") + "()" + shimTrailer
}

// WriteDatabases evaluates to whether the JSON list of databases could be written over those that are there.
func WriteDatabases(list []byte) string {
	return function("", "writeDatabases("+literal(string(list))+")", "base64", "stored-values", "databases") + "()" + shimTrailer
}

// SeedSession runs at the start of each document, and fills the session storage of origin.
func SeedSession(mark, origin string, items map[string]string) string {
	return function("", fmt.Sprintf("seedSession(%q, %s, JSON.parse(%s))", mark, literal(origin), literal(literal(items))), "wipe") + "()" + shimTrailer
}

// literal writes text, or a map of it, as JavaScript.
func literal(value any) string {
	encoded, _ := json.Marshal(value) // strings always encode
	return string(encoded)
}

// File is a script or one of its libraries.
type File struct {
	Name   string
	Source []byte
}

// Program is a script followed by its libraries.
type Program []File

// Mentions reports whether any of the words is in the source, be it in a comment.
func (p Program) Mentions(words ...string) bool {
	return slices.ContainsFunc(p, func(file File) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(file.Source, []byte(word)) })
	})
}

// Source is what the shim's load takes, after a [Setup], to run the program.
// The script comes first, so that its lines keep their numbers, though the libraries run first.
// manager is that of the Setup.
func (p Program) Source(manager *Manager) string {
	var b bytes.Buffer
	b.WriteString("(function (SellerFeeds, Feedwright, unsafeWindow, GM_info")
	if manager != nil {
		b.WriteString(", " + strings.Join(append([]string{"GM"}, manager.Grants...), ", "))
	}
	if len(p) > 1 {
		b.WriteString(", define, exports, module") // left undefined, or a library would hand itself to the page's loader
	}
	b.WriteString(") { return function () { arguments[0](async function () {")
	b.Write(p[0].Source)
	b.WriteString("\n});")
	for _, library := range p[1:] {
		b.Write(library.Source)
		b.WriteString("\n;")
	}
	b.WriteString("} })\n//# sourceURL=" + scriptURL + "\n")
	return b.String()
}
