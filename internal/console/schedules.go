package console

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// rule turns the pickers into a rule.
func (r *request) rule() (string, error) {
	switch r.text("repeat") {
	case "cron":
		return r.text("cron"), nil
	case "once":
		return timetable.OneOff + strings.Replace(r.text("at"), "T", " ", 1), nil
	case "interval":
		return "@every " + r.text("every") + r.text("unit"), nil
	}
	clock, err := time.Parse("15:04", r.text("time"))
	if err != nil {
		return "", refusal.New(r.t("Choose a time of day."))
	}
	days := "*"
	if r.text("repeat") == "weekly" {
		if days = strings.Join(r.Form["weekday"], ","); days == "" {
			return "", refusal.New(r.t("Choose at least one day of the week."))
		}
	}
	return fmt.Sprintf("%d %d * * %s", clock.Minute(), clock.Hour(), days), nil
}

var pickedRule = regexp.MustCompile(`^(\d\d?) (\d\d?) \* \* (\*|[a-z]{3}(?:,[a-z]{3})*)$`)

// describeRule puts in words a rule that the pickers could have made, and leaves any other as it is.
func (l *language) describeRule(rule string) string {
	if interval, ok := strings.CutPrefix(rule, "@every "); ok {
		return l.t("Every %s", interval)
	} else if when, ok := strings.CutPrefix(rule, timetable.OneOff); ok {
		return l.t("Once, at %s", when)
	}
	parts := pickedRule.FindStringSubmatch(rule)
	if parts == nil {
		return rule
	}
	clock := fmt.Sprintf("%02s:%02s", parts[2], parts[1])
	if parts[3] == "*" {
		return l.t("Every day at %s", clock)
	}
	days := strings.Split(parts[3], ",")
	for i, day := range days {
		days[i] = l.word("weekday", day)
	}
	return l.t("%s at %s", strings.Join(days, l.t(", ")), clock)
}

// previewSchedule shows a rule's problem in place of its runs: it is asked while the person still types.
func (c *Console) previewSchedule(r *request) error {
	var shown struct {
		schedules.SchedulePreview
		Problem string
	}
	rule, err := r.rule()
	if err == nil {
		shown.SchedulePreview, err = c.app.Schedules.Preview(rule, r.text("timezone"), homeRows)
	}
	if err != nil {
		shown.Problem = err.Error()
	}
	return r.render("next-runs", "", shown)
}

func (c *Console) schedules(r *request) ([]schedules.Schedule, error) {
	schedules, err := c.app.Schedules.List(r.Context())
	for i, s := range schedules {
		r.localise(s.ScriptID, &schedules[i].Script)
	}
	return schedules, err
}

func (c *Console) listSchedules(r *request) error {
	all, schedulesErr := c.schedules(r)
	scripts, scriptsErr := c.scripts(r)
	atLogin, autostartErr := c.autostartState()
	if err := cmp.Or(schedulesErr, scriptsErr, autostartErr); err != nil {
		return err
	}
	return r.render("schedules", r.t("Schedules"), struct {
		Schedules []schedules.Schedule
		Starter   starter
		Autostart string
	}{all, starter{scripts, "schedule", r.t("New schedule")}, string(atLogin)})
}

// starter is a menu of the scripts, each leading to the run form in one mode.
type starter struct {
	Scripts     []shownScript
	Mode, Label string
}

func (c *Console) changeSchedule(change func(context.Context, string) (schedules.Schedule, error)) handler {
	return func(r *request) error {
		if _, err := change(r.Context(), r.id()); err != nil {
			return err
		}
		return r.goTo("/schedules")
	}
}

func (c *Console) runSchedule(r *request) error {
	report, err := c.app.Schedules.Run(r.Context(), r.id())
	if err != nil {
		return err
	}
	if report.BatchID != "" {
		return r.goTo("/batches/" + report.BatchID)
	}
	return r.goTo("/tasks/" + report.TaskID)
}
