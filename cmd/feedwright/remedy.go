package main

import (
	"errors"
	"fmt"

	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// The layers below name a setting or a thing, and never a flag or a command. This file adds those.

// remedyOfSetting holds the settings for which the flag of the same name is not the whole answer.
var remedyOfSetting = map[string]string{
	"cron":       "give --cron or --at",
	"proxy":      "see 'feedwright profile set NAME --proxy URL'",
	"secret-key": "see FEEDWRIGHT_SECRET_KEY",
	"trace":      "see 'feedwright task retry ID --trace'",
	"unset":      "'feedwright preset show NAME' lists its keys",
	"values":     `see 'feedwright preset set NAME --values "@FILE"'`,
}

// commandOfKind holds the command that lists each kind of thing that may not be found.
var commandOfKind = map[string]string{
	"batch": "batch list", "channel": "notify list", "draft": "script drafts", "preset": "preset list",
	"profile": "profile list", "schedule": "schedule list", "script": "script list", "task": "task list",
}

// failureOf is [task.Failure], with the flag or the command that settles it.
func failureOf(err error) *script.Error {
	failure := *task.Failure(err)
	failure.Message = withRemedy(failure.Message, remedyOf(err))
	return &failure
}

func withRemedy(message, remedy string) string {
	if remedy == "" {
		return message
	}
	return message + " (" + remedy + ")"
}

func remedyOf(err error) string {
	if missing, ok := errors.AsType[*store.NotFoundError](err); ok && commandOfKind[missing.Kind] != "" {
		return fmt.Sprintf("'feedwright %s' shows what there is", commandOfKind[missing.Kind])
	}
	if disabled, ok := errors.AsType[*scripts.DisabledError](err); ok {
		return fmt.Sprintf("run 'feedwright script enable %s'", disabled.ID)
	}
	if notHigher, ok := errors.AsType[*scripts.NotHigherError](err); ok {
		return fmt.Sprintf("'feedwright script remove %s' removes it", notHigher.ID)
	}
	setting := task.Failure(err).Setting
	if remedy, ok := remedyOfSetting[setting]; ok || setting == "" {
		return remedy
	}
	return "see --" + setting
}

// reportWithRemedy returns a copy of a failed task's report, whose error names the flag or the command that settles it.
func reportWithRemedy(report *task.Report) *task.Report {
	if report.Error == nil {
		return report
	}
	shown := *report
	shown.Error = failureOf(report.Error)
	if shown.Error.Code == task.CodeSaveFailed {
		shown.Error.Message = withRemedy(report.Error.Message, fmt.Sprintf("'feedwright task show %s --out DIR' saves them elsewhere", report.TaskID))
	}
	return &shown
}

// describeReason says why a script lists no tool, with the command that changes that.
func describeReason(reason publishing.Reason, scriptID string) string {
	command, ok := map[publishing.ReasonKind]string{
		publishing.MCPOff:          "mcp enable",
		publishing.NotPublished:    "script publish " + scriptID,
		publishing.ScriptDisabled:  "script enable " + scriptID,
		publishing.ProfileUnusable: "script publish " + scriptID + " --profile NAME",
		publishing.PresetUnusable:  "script publish " + scriptID + " --preset NAME",
	}[reason.Kind]
	if !ok {
		return reason.String()
	}
	return withRemedy(reason.String(), "run 'feedwright "+command+"'")
}
