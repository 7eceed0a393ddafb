package console

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/feedwright/feedwright/docs"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/web"
	"github.com/feedwright/feedwright/script"
)

// taskList is one page of tasks.
type taskList struct {
	Filter store.TaskFilter
	// Days is the filter's reach back, or "".
	Days  string
	Tasks []task.Summary
	// Address shows this page again, and Older the next.
	Address, Older string
}

func (l taskList) Filtered() bool { return l.Filter != store.TaskFilter{Limit: pageSize} }

// Causes are the error codes by which the list can be filtered.
func (taskList) Causes() []string { return slices.Sorted(maps.Keys(words["cause"])) }

func (c *Console) tasks(r *request) (l taskList, err error) {
	l.Days, l.Address = r.text("days"), r.URL.RequestURI()
	l.Filter = store.TaskFilter{
		Status: task.Status(r.text("status")), Source: task.Source(r.text("source")), ErrorCode: script.Code(r.text("cause")),
		Script: r.text("script"), ScheduleID: r.text("schedule"), Search: r.text("search"), Before: r.text("before"), Limit: pageSize,
	}
	if days, _ := strconv.Atoi(l.Days); days > 0 {
		year, month, today := time.Now().In(r.zone()).Date()
		l.Filter.Since = time.Date(year, month, today-days+1, 0, 0, 0, 0, r.zone())
	}
	l.Tasks, err = c.summaries(r, l.Filter)
	l.Older = r.olderPage(len(l.Tasks), func() string { return l.Tasks[len(l.Tasks)-1].TaskID })
	return l, err
}

func (c *Console) summaries(r *request, filter store.TaskFilter) ([]task.Summary, error) {
	tasks, err := c.app.Runner.Tasks(r.Context(), filter)
	for i, t := range tasks {
		r.localise(t.ScriptID, &tasks[i].Script)
	}
	return tasks, err
}

func (c *Console) listTasks(r *request) error {
	list, listErr := c.tasks(r)
	scripts, scriptsErr := c.scripts(r)
	if err := cmp.Or(listErr, scriptsErr); err != nil {
		return err
	}
	return r.render("tasks", r.t("Tasks"), struct {
		taskList
		Starter starter
	}{list, starter{scripts, "once", r.t("Run a script")}})
}

type taskPage struct {
	*task.Report
	// Pause is set while the task waits for its profile.
	Pause *store.Pause
	// Key makes a second click on Retry start nothing new.
	Key string
	// Profiles are those that a retry can choose.
	Profiles []logins.Profile
	// NextScripts can run a batch from the task's list, if it has one.
	NextScripts []shownScript
	// RepairRequest asks an AI to fix a failed task's script. RepairProblem is why there is none.
	RepairRequest, RepairProblem string
}

// NeedsLogin reports whether logging in is the likely remedy.
func (p taskPage) NeedsLogin() bool {
	return p.Error != nil && (p.Error.Code == script.CodeBlocked || p.Error.Code == script.CodeOutOfScope)
}

func (c *Console) showTask(r *request) error {
	report, err := c.app.Runner.Report(r.Context(), r.id())
	if err != nil {
		return err
	}
	for i, f := range report.Attachments() {
		f.URL = "/tasks/" + report.TaskID + "/files/" + strconv.Itoa(i)
	}
	r.localise(report.ScriptID, &report.Script)
	p := taskPage{Report: report, Key: rand.Text()}
	if report.Status == task.Queued {
		if p.Pause, err = c.pauseOf(r, report.Profile); err != nil {
			return err
		}
	}
	if report.Status.Ended() {
		if p.Profiles, err = c.app.Logins.List(r.Context()); err != nil {
			return err
		}
	}
	if report.Error != nil {
		if p.RepairRequest, err = c.app.Authoring.RepairRequest(r.Context(), report.TaskID, docs.AIGuide); err != nil {
			p.RepairProblem = err.Error() // the report must still be shown
		}
	}
	if len(runner.ListPaths(report.Data)) > 0 && report.Status == task.Succeeded {
		if p.NextScripts, err = c.scripts(r); err != nil {
			return err
		}
	}
	return r.render("task", report.Script, p)
}

// pauseOf is nil unless the profile is paused.
func (c *Console) pauseOf(r *request, profile string) (pause *store.Pause, _ error) {
	pauses, err := c.app.Logins.Pauses(r.Context())
	if i := slices.IndexFunc(pauses, func(p store.Pause) bool { return p.Profile == profile }); i >= 0 {
		pause = &pauses[i]
	}
	return pause, err
}

func (c *Console) downloadData(r *request) error {
	report, err := c.app.Runner.Report(r.Context(), r.id())
	if err == nil {
		web.Download("data-"+report.TaskID+".json", bytes.NewReader(report.Data))(r.w, r.Request)
	}
	return err
}

func (c *Console) downloadFile(r *request) error {
	report, err := c.app.Runner.Report(r.Context(), r.id())
	if err != nil {
		return err
	}
	index, err := strconv.Atoi(r.PathValue("index"))
	if err != nil || index < 0 || index >= len(report.Attachments()) {
		return errNoPage
	}
	content, err := c.app.Runner.Attachment(r.Context(), report.TaskID, index)
	if err == nil {
		web.Download(report.Attachments()[index].Name, bytes.NewReader(content))(r.w, r.Request)
	}
	return err
}

func (c *Console) cancelTask(r *request) error {
	report, err := c.app.Runner.Cancel(r.Context(), r.id())
	if err != nil {
		return err
	}
	return r.goTo("/tasks/" + report.TaskID)
}

func (c *Console) retryTask(r *request) error {
	report, err := c.app.Runner.SubmitAgain(r.Context(), r.id(), r.text("profile"), r.text("key"))
	if err != nil {
		return err
	}
	return r.goTo("/tasks/" + report.TaskID)
}
