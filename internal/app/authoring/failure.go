package authoring

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// The names of a failed task's evidence.
const (
	outlineFile    = "outline.txt"
	screenshotFile = "screenshot.png"
)

// failedLine is the innermost line of the script's own file in an error's stack, or 0.
func failedLine(failure *script.Error, fileName string) int {
	if failure == nil {
		return 0
	}
	found := regexp.MustCompile(regexp.QuoteMeta(fileName) + `:(\d+)`).FindStringSubmatch(failure.Stack)
	if found == nil {
		return 0
	}
	line, _ := strconv.Atoi(found[1]) // only one that a script made up is too large
	return line
}

// LogTail returns as many of a log's last lines as an AI should be given. mask comes before any cut, which could leave half of a secret.
func LogTail(log []executor.LogLine, mask func(string) string) (lines []string) {
	const maxLine, maxSize = 1 << 10, 6 << 10
	size := 0
	for i, line := range slices.Backward(log) {
		text := clip.Ellipsis(mask(strings.TrimSpace(line.Message+" "+string(line.Data))), maxLine)
		if size += len(text) + 3; size > maxSize {
			lines = append(lines, fmt.Sprintf("(%d earlier lines are left out)", i+1))
			break
		}
		lines = append(lines, text)
	}
	slices.Reverse(lines)
	return lines
}

const (
	// guideRequest begins the guide's last section, a form that a repair does not need.
	guideRequest = "\n## The request\n"
	maxErrorSize = 8 << 10
)

// RepairRequest is a text that asks an AI to fix a failed task's script: the guide, the script as it ran, its input,
// its error, its log and its page's outline, all masked.
func (m *Manager) RepairRequest(ctx context.Context, taskID, guide string) (string, error) {
	report, err := m.runner.Report(ctx, taskID)
	if err != nil {
		return "", err
	}
	if report.Error == nil {
		return "", refusal.Errorf("task %s has not failed", taskID)
	}
	program, redactor, err := m.runner.ProgramOf(ctx, taskID)
	if err != nil {
		return "", err
	}
	var outline []byte
	if i := slices.IndexFunc(report.Attachments(), func(f *task.File) bool { return f.Name == outlineFile }); i >= len(report.Files) {
		if outline, err = m.runner.Attachment(ctx, taskID, i); err != nil {
			return "", err
		}
	}
	failure := describeFailure(report)
	for _, text := range []string{program.Source, string(report.Input), failure, string(outline)} {
		redactor.LearnCode(text)
	}
	for _, line := range report.Logs {
		redactor.LearnCode(line.Message + " " + string(line.Data))
	}

	rules, _, _ := strings.Cut(guide, guideRequest)
	var text strings.Builder
	err = repairTemplate.Execute(&text, map[string]any{
		"Rules": rules, "Source": redactor.Code(program.Source), "Input": clip.Ellipsis(redactor.Code(string(report.Input)), maxErrorSize),
		"Line": failedLine(report.Error, program.FileName), "Error": clip.Ellipsis(redactor.Code(failure), maxErrorSize),
		"Log": strings.Join(LogTail(report.Logs, redactor.Code), "\n"), "Outline": redactor.Code(string(outline)),
	})
	return text.String(), err
}

func describeFailure(report *task.Report) string {
	text := fmt.Sprintf("%s: %s\n%s", report.Error.Code, report.Error.Message, report.Error.Stack)
	if report.Page != nil {
		return fmt.Sprintf("%s (HTTP %d)\n%s", report.Page.URL, report.Page.Status, text)
	}
	return text
}

//go:embed repair.md.tmpl
var repairText string

var repairTemplate = template.Must(template.New("repair").Funcs(template.FuncMap{"fenced": fenced}).Parse(repairText))

var backticks = regexp.MustCompile("`{3,}")

// fenced makes a block of Markdown, whose fence is longer than any in the text.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
