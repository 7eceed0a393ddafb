package executor

import (
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// purposeOf says what kind of tab a call needs.
func purposeOf(call *script.Call, program inject.Program, options Options) tabPurpose {
	s := call.Script
	if s.Mode == script.ModeOffscreen {
		return sandboxPurpose(s, program)
	}
	parts, driven := shimPartsOf(s, program), s.Mode == script.ModeDriver
	purpose := tabPurpose{
		script: scriptKey(s), origin: originOf(call.URL), mobile: options.Mobile, driven: driven,
		shimParts: parts, mainWorld: s.MainWorld,
		undrawn: !parts.Page && options.Tap == nil && options.Inspect == nil,
	}
	// A script pays for a DevTools domain only if its source shows that it may need it.
	purpose.takesInput = driven || program.Mentions("Feedwright", "click", "dispatchEvent", "submit", "Submit", "execCommand", "trigger")
	if parts.Page {
		purpose.readsResponses = driven || program.Mentions("'response", `"response`, "`response", "waitForResponse")
		purpose.hearsDialogs, purpose.choosesFiles = program.Mentions("'dialog'", `"dialog"`, "`dialog`"), program.Mentions("filechooser")
	}
	if s.RunAt != script.DocumentIdle && !driven {
		purpose.pauseAt = s.RunAt
	}
	return purpose
}

func sandboxPurpose(s *script.Script, program inject.Program) tabPurpose {
	return tabPurpose{script: scriptKey(s), shimParts: shimPartsOf(s, program), blank: true, sandbox: true}
}

func shimPartsOf(s *script.Script, program inject.Program) inject.ShimParts {
	return inject.ShimParts{Page: usesPage(s, program), Manager: len(s.Grants) > 0}
}

func usesPage(s *script.Script, program inject.Program) bool {
	return s.Mode == script.ModeDriver || (s.Mode == script.ModePage && program.Mentions("Feedwright"))
}
