package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/task"
)

// sheetSchedule is the run form's mode for a batch on a schedule.
const sheetSchedule = "sheet-schedule"

// scheduleForm fills the run form's part about a schedule. Its ID is empty for a new one.
type scheduleForm struct {
	schedules.Schedule
	Repeat, Time, Cron string
	Weekdays           []string
}

func (f scheduleForm) HasDay(day string) bool { return slices.Contains(f.Weekdays, day) }

// fillSchedule shows the schedule that is to be edited, if there is one, with its secrets masked.
func (c *Console) fillSchedule(r *request, p *runPage) (err error) {
	f := &p.Schedule
	*f = scheduleForm{Repeat: "daily", Time: "09:00", Cron: "30 9 * * mon-fri", Weekdays: []string{"mon"}}
	if r.text("schedule") == "" {
		return nil
	}
	if f.Schedule, err = c.app.Schedules.Get(r.Context(), r.text("schedule")); err != nil {
		return err
	}
	stored, err := c.app.Schedules.Request(r.Context(), f.ID)
	if err != nil {
		return err
	}
	p.Mode, p.Profile, p.Trace = "schedule", f.Profile, stored.Trace
	if f.Sheet != nil {
		p.Mode = sheetSchedule
	}
	if len(stored.Input) > 0 {
		p.Form.Typed = maskFields(p.Tool.Fields(), stored.Input)
	}
	f.Repeat, f.Cron = "cron", f.Rule
	if parts := pickedRule.FindStringSubmatch(f.Rule); parts != nil {
		f.Repeat, f.Time = "daily", fmt.Sprintf("%02s:%02s", parts[2], parts[1])
		if parts[3] != "*" {
			f.Repeat, f.Weekdays = "weekly", strings.Split(parts[3], ",")
		}
	}
	return nil
}

func (c *Console) saveSchedule(r *request, params task.Params, uploads runner.Uploads) error {
	_, _, noFile := r.FormFile("file")
	keepsSheet := r.text("schedule") != "" && r.text("rows") == "file" && noFile != nil
	if r.text("mode") != sheetSchedule || keepsSheet {
		return c.storeSchedule(r, params, uploads, nil)
	}
	return c.withBatch(r, params, uploads, func(batch runner.BatchRequest) error {
		if batch.File.Content == nil {
			return refusal.New(r.t("Choose a file first."))
		}
		return c.storeSchedule(r, batch.Params, uploads, &batch.File)
	})
}

// storeSchedule adds or changes a schedule. A nil file leaves its sheet as it is.
func (c *Console) storeSchedule(r *request, params task.Params, uploads runner.Uploads, file *runner.File) error {
	fill := func(req *schedules.ScheduleRequest) error {
		if err := c.readSchedule(r, req, params, uploads); err != nil {
			return err
		}
		return r.readSheet(req, file, uploads)
	}
	if id := r.text("schedule"); id != "" {
		s, err := c.app.Schedules.Set(r.Context(), id, fill)
		if err != nil {
			return err
		}
		return r.goTo("/schedules/"+s.ID, r.t("Saved the schedule."))
	}
	req := schedules.ScheduleRequest{Script: r.id()}
	if err := fill(&req); err != nil {
		return err
	}
	if _, err := c.app.Schedules.Add(r.Context(), req); err != nil {
		return err
	}
	return r.goTo("/schedules", r.t("Added the schedule. It runs while Feedwright does."))
}

// readSchedule keeps what the form does not show, such as an entry URL that a command gave.
func (c *Console) readSchedule(r *request, req *schedules.ScheduleRequest, params task.Params, uploads runner.Uploads) error {
	_, tool, err := c.tool(r)
	if err != nil {
		return err
	}
	if len(req.Input) > 0 {
		if params.Input, err = presets.Unmask(params.Input, maskFields(tool.Fields(), req.Input), req.Input); err != nil {
			return err
		}
	}
	if params.Preset != "" {
		req.Variables = nil
	}
	req.Tool, req.Input, req.Preset, req.Profile, req.Trace = params.Tool, params.Input, params.Preset, params.Profile, params.Trace
	req.Files, req.Name, req.Timezone = runner.WithFallback(uploads, req.Files), r.text("name"), r.text("timezone")
	req.Attach, req.OnlyChanges, req.Key = sheet.Format(r.text("attach")), r.checked("only-changes"), r.text("record-key")
	req.Ignore = strings.FieldsFunc(r.text("ignore"), func(c rune) bool { return strings.ContainsRune(",，、", c) })
	req.Cron, err = r.rule()
	return err
}

func (r *request) readSheet(req *schedules.ScheduleRequest, file *runner.File, uploads runner.Uploads) error {
	if r.text("mode") != sheetSchedule {
		req.Sheet = nil
		return nil
	}
	if req.Sheet == nil && file == nil {
		return refusal.New(r.t("Choose a file first."))
	}
	req.Sheet = cmp.Or(req.Sheet, &schedules.Sheet{})
	if file != nil {
		req.Sheet.File = *file
	}
	pace, err := r.pace()
	req.Sheet.RowFiles, req.Sheet.Concurrency = runner.WithFallback(uploads, req.Sheet.RowFiles), pace.Concurrency
	if pace.Delay != nil {
		req.Sheet.Delay = *pace.Delay
	}
	return err
}
