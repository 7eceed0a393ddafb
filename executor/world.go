package executor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"path"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// worldPolicy replaces the page's CSP and Trusted Types in the isolated world, and only there.
const worldPolicy = "default-src * data: blob: 'unsafe-inline' 'unsafe-eval'"

// prepare puts the shim into a document that is still loading. Done after the load, it would
// give the page time to paint frames that nobody sees. In the main world the page would find it.
func (t *task) prepare(ctx context.Context) error {
	if t.tab.kind.mainWorld || t.offscreen() || t.tab.kind.pauseAt != "" {
		return nil
	}
	if err := t.await(ctx, func() bool { return t.nav.documents > 0 }); err != nil {
		return err
	}
	if document := t.nav.documents; t.call.Script.Covers(t.nav.document.url) && t.tab.installShim(ctx, t.nav.frame) == nil {
		t.prepared = document // if the page has moved on meanwhile, inject sees another number
	}
	return nil
}

// inject puts the shim and the script into the current document.
func (t *task) inject(ctx context.Context) error {
	s, tab := t.call.Script, t.tab
	t.run = scriptRun{document: t.nav.documents, token: rand.Text()}

	// The shim holds nothing, and may land anywhere. The script goes only to the shim, addressed
	// by its object: Chrome reuses the numbers of contexts, also for another site's.
	var err error
	if t.prepared != t.nav.documents {
		err = tab.installShim(ctx, t.nav.frame)
	}
	t.prepared = 0
	if t.catchUp(); t.moved() || t.nav.leaving() {
		return errPageMoved
	}
	if err != nil {
		return t.movedOr(ctx, err)
	}

	if t.nav.document.status == 0 && !t.offscreen() {
		t.nav.document.status = tab.timedStatus(ctx)
	}

	var dialogEvent string
	if t.driver != nil {
		t.driver.setShim(tab.shim)
	}
	if tab.kind.hearsDialogs {
		dialogEvent = rand.Text()
		devtools.Post(tab.session, runtime.Evaluate, runtime.EvaluateParams{Expression: inject.AskScriptFirst(dialogEvent)})
	}
	program, manager := t.program, t.managerSetup()
	load, err := shimCall(tab.shim, "load", inject.Setup{
		Binding: tab.name, Token: t.run.token, Mark: tab.mark, Sandbox: t.offscreen(), MainWorld: tab.kind.mainWorld, DialogEvent: dialogEvent,
		Global:  !s.MainWorld || namedOnGlobal.MatchString(s.Source),
		MaxSize: script.MaxResultSize, KeptLines: keptLines, Manager: manager, PolicyLimit: t.policyLimit(), Policies: t.nav.document.policies,
		Script: map[string]string{"name": s.Name, "namespace": s.Namespace, "version": s.Version, "description": s.Description},
	}, program.Source(manager))
	if err != nil {
		return err
	}
	t.injected = true
	loaded, err := devtools.Call(ctx, tab.session, runtime.CallFunctionOn, load)
	t.resume()
	if err != nil {
		return t.movedOr(ctx, err)
	}
	if thrown := loaded.ExceptionDetails; thrown != nil {
		return failure(script.CodeInvalidScript, "%s: %s", program.Locate(int(thrown.LineNumber)+1), describe(thrown))
	}
	return nil
}

// movedOr tells a command that failed because its document was going from one that failed for good.
func (t *task) movedOr(ctx context.Context, err error) error {
	if !isRefusal(err) {
		t.catchUp() // for the logs
		return err
	}
	if waitErr := t.awaitWithin(ctx, leaveDelay, t.moved); waitErr != nil {
		return waitErr
	}
	if t.moved() {
		return errPageMoved
	}
	return err
}

func (t *tab) installShim(ctx context.Context, frame cdp.FrameID) error {
	evaluate := runtime.EvaluateParams{Expression: inject.Shim(t.mark, t.kind.shimParts)}
	binding := runtime.AddBindingParams{Name: t.name}
	if !t.kind.mainWorld {
		params := page.CreateIsolatedWorldParams{FrameID: frame, WorldName: t.name, ContentSecurityPolicy: worldPolicy}
		if t.kind.sandbox {
			params.ContentSecurityPolicy = "" // with any policy of its own, a world may navigate past the sandbox's
		}
		world, err := devtools.Call(ctx, t.session, page.CreateIsolatedWorld, params)
		if err != nil {
			return err
		}
		evaluate.ContextID, binding.ExecutionContextName = world.ExecutionContextID, t.name
	}
	// While Runtime is not enabled, a binding reaches only the contexts that exist, so it is added for each document.
	pending := devtools.Send(t.session, runtime.Evaluate, evaluate)
	bindErr := devtools.Do(ctx, t.session, runtime.AddBinding, binding)
	shim, err := pending.Wait(ctx)
	if err != nil || bindErr != nil {
		return errors.Join(err, bindErr)
	}
	if shim.ExceptionDetails != nil {
		return failure(script.CodeScriptError, "the page does not let the script in: %s", describe(shim.ExceptionDetails))
	}
	t.shim = shim.Result.ObjectID
	t.shimWorld.Store(int64(evaluate.ContextID))
	return nil
}

// timedStatus asks the document for its HTTP status: a service worker's answer passes no interception.
func (t *tab) timedStatus(ctx context.Context) (status int) {
	read, err := devtools.Call(ctx, t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: t.shim, FunctionDeclaration: "() => performance.getEntriesByType('navigation')[0].responseStatus",
	})
	if err == nil {
		_ = json.Unmarshal(read.Result.Value, &status) // else it stays unknown
	}
	return status
}

// start calls the handler. How it ends comes as a message.
func (t *task) start() error {
	task, err := json.Marshal(inject.Task{
		TaskID: t.options.TaskID, Tool: t.call.Tool.Name, Input: t.call.Input, Variables: t.call.Variables, Source: t.options.Source, State: t.state,
		Files: t.options.inputFiles(),
	})
	if err != nil {
		return err
	}
	call, err := shimCall(t.host.shim, "start", string(task))
	if err != nil {
		return err
	}
	if !t.result.Started {
		t.downloads.earlier = t.tab.browser().popupsOf(t.tab)
	}
	t.result.Started, t.run.started, t.run.status = true, true, t.nav.document.status
	t.tab.collecting.Store(true)
	t.tab.dialogAnswer.Store(&t.call.Script.Dialogs)
	devtools.Post(t.host.session, runtime.CallFunctionOn, call)
	return nil
}

func (o Options) inputFiles() (files []inject.InputFile) {
	for _, f := range o.Files {
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(f.Name)), ";")
		files = append(files, inject.InputFile{Path: f.Path, Name: f.Name, Type: mediaType, Content: append([]byte{}, f.Content...)})
	}
	return files
}

func (t *tab) callShim(ctx context.Context, method string, args ...any) error {
	return callShim(ctx, t.session, t.shim, method, args...)
}

func callShim(ctx context.Context, session *devtools.Session, shim runtime.RemoteObjectID, method string, args ...any) error {
	call, err := shimCall(shim, method, args...)
	if err != nil {
		return err
	}
	done, err := devtools.Call(ctx, session, runtime.CallFunctionOn, call)
	if err == nil && done.ExceptionDetails != nil {
		return fmt.Errorf("the shim's %s: %s", method, describe(done.ExceptionDetails))
	}
	return err
}

func shimCall(shim runtime.RemoteObjectID, method string, values ...any) (runtime.CallFunctionOnParams, error) {
	args, err := json.Marshal(append(values, nil)) // as one list that is never empty, since an empty argument would be left out
	// Strict, or a function of the page could read the arguments off the stack.
	declaration := "function (args) { 'use strict'; this." + method + "(args[0], args[1], args[2]) }\n//# sourceURL=feedwright-shim\n"
	return runtime.CallFunctionOnParams{ObjectID: shim, FunctionDeclaration: declaration, Arguments: []*runtime.CallArgument{{Value: args}}}, err
}

func describe(thrown *runtime.ExceptionDetails) string {
	if thrown.Exception != nil && thrown.Exception.Description != "" {
		return thrown.Exception.Description
	}
	return thrown.Text
}
