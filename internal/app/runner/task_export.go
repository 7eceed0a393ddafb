package runner

import (
	"context"
	"errors"
	"io"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/translate"
	"github.com/feedwright/feedwright/script"
)

// Export writes an ended task's result as a table. The notes say what did not fit.
func (r *Runner) Export(ctx context.Context, id string, format sheet.Format, reader language.Language, w io.Writer) (notes []string, err error) {
	t, err := r.history.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	if !t.Status.Ended() {
		return nil, refusal.Errorf("task %s is still %s: wait for it, or cancel it first", id, t.Status)
	}
	report, err := r.history.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	program, err := r.scripts.Pinned(ctx, t.Code, t.ScriptID, t.Params.FileName)
	// A script that this release refuses has no titles to give, but its old results are still good.
	if refused, ok := errors.AsType[*script.Error](err); err != nil && (!ok || refused.Code != script.CodeInvalidScript) {
		return nil, err
	}
	result := sheet.Record{Status: string(report.Status), TaskID: report.TaskID}
	addResult(&result, report)
	return sheet.ExportResult(w, format, result, wordingFor(reader, program, report.Tool))
}

func wordingFor(reader language.Language, program *scripts.Program, toolName string) sheet.Wording {
	wording := sheet.Wording{Language: reader}
	if reader == language.Chinese {
		wording.Explain = translate.Chinese
	}
	if program.Script == nil {
		return wording
	}
	if tool, err := program.Tool(toolName); err == nil {
		wording.Schema = tool.OutputSchema
	}
	return wording
}

// Exporter is [Runner.Export] or [Batches.Export].
type Exporter func(ctx context.Context, id string, format sheet.Format, reader language.Language, w io.Writer) (notes []string, err error)
