package channels

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/translate"
	"github.com/feedwright/feedwright/script"
)

// draft is a delivery's message while it is being worded.
type draft struct {
	notify.Message
	delivery Delivery
	// server begins each link. It is empty if no server has said where it is, and commands then take the place of links.
	server string
	// run and schedule are empty unless the message is about a schedule or one of its runs.
	run      store.ScheduleRun
	schedule store.Schedule
}

// explain puts a message of the layers below into the reader's language.
func (d *draft) explain(message string) string {
	if d.Language == language.Chinese {
		return translate.Chinese(message)
	}
	return message
}

// see sends the reader to a page of the console or, without a server, to a command.
func (d *draft) see(page, command string) string {
	if d.server == "" {
		return d.Sprintf("See: %s", command)
	}
	return d.Sprintf("See: %s", d.server+page)
}

func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// messageOf words a delivery.
func (m *Manager) messageOf(ctx context.Context, delivery Delivery) (notify.Message, error) {
	d, err := m.newDraft(ctx, delivery)
	if err != nil {
		return notify.Message{}, err
	}
	switch store.NoticeKind(delivery.Event) {
	case store.TaskEnded:
		err = m.wordTask(ctx, d)
	case store.BatchEnded:
		err = m.wordBatch(ctx, d)
	case store.ProfilePaused:
		wordPause(d)
	case store.ScheduleBroken:
		err = m.wordBrokenSchedule(ctx, d)
	}
	if err != nil {
		return notify.Message{}, err
	}
	err = m.addChanges(ctx, d)
	return d.Message, err
}

func (m *Manager) newDraft(ctx context.Context, delivery Delivery) (*draft, error) {
	channel, err := m.store.Channel(ctx, delivery.Channel)
	if err != nil {
		return nil, err
	}
	server, err := m.store.Setting(ctx, "public_url")
	if err != nil {
		return nil, err
	}
	d := &draft{delivery: delivery, server: strings.TrimRight(server, "/")}
	d.ID, d.Event, d.Language = delivery.ID, delivery.Event, channel.Language
	if d.run, err = m.store.ScheduleRun(ctx, delivery.Subject); store.IsNotFound(err) {
		return d, nil
	} else if err != nil {
		return nil, err
	}
	d.schedule, err = m.store.Schedule(ctx, d.run.ScheduleID)
	if store.IsNotFound(err) { // it was removed just now
		return d, nil
	}
	return d, err
}

// nameOf names the script in the reader's language, and the schedule if that has a name.
func (m *Manager) nameOf(ctx context.Context, d *draft, scriptID, scriptName string) string {
	names, _ := m.scripts.Names(ctx, string(d.Language)) // without them, the name stays
	scriptName = cmp.Or(names[scriptID], scriptName)
	if d.schedule.Name == "" || d.schedule.Name == scriptName {
		return scriptName
	}
	return d.Sprintf("%s (%s)", d.schedule.Name, scriptName)
}

func wordPause(d *draft) {
	name, reason := d.delivery.Subject, d.delivery.Detail
	subject := map[string]string{"name": name, "reason": reason}
	d.Title, d.Text, d.Subject = d.Sprintf("The profile %s is paused", name), d.explain(reason), subject
	if d.server == "" {
		d.Footer = d.Sprintf("Its tasks wait. To release them, log in again (feedwright profile login %[1]q URL) or run: feedwright profile resume %[1]q", name)
		return
	}
	subject["loginUrl"] = d.server + "/profiles/login?name=" + url.QueryEscape(name)
	d.Links = []script.Link{{Title: d.Sprintf("Log in again, or answer the site's check"), URL: subject["loginUrl"]}}
	d.Footer = d.Sprintf("Its tasks wait until someone logs in again, or resumes it in the console.")
}

func (m *Manager) wordBrokenSchedule(ctx context.Context, d *draft) (err error) {
	if d.schedule, err = m.store.Schedule(ctx, d.delivery.Subject); err != nil {
		return err
	}
	d.Title = d.Sprintf("A schedule cannot run: %s", m.nameOf(ctx, d, d.schedule.ScriptID, d.schedule.Script))
	d.Text, d.Footer = d.explain(d.delivery.Detail), d.see("/schedules", "feedwright schedule list")
	d.Subject = map[string]string{"id": d.schedule.ID, "name": d.schedule.Name, "script": d.schedule.Script, "reason": d.delivery.Detail}
	return nil
}

func (m *Manager) wordTask(ctx context.Context, d *draft) error {
	report, err := m.store.Report(ctx, d.delivery.Subject)
	if err != nil {
		return err
	}
	report.Files = task.Unsaved(report.Files)
	d.Report, d.Text, d.Links = report, report.Message, report.Links
	d.Title = d.Sprintf("Task "+string(report.Status)+": %s", m.nameOf(ctx, d, report.ScriptID, report.Script))
	command := "feedwright task show " + report.TaskID
	d.Footer = d.see("/tasks/"+report.TaskID, command)
	if failure := report.Error; failure != nil {
		d.Text = lines(fmt.Sprintf("%s: %s", failure.Code, d.explain(failure.Message)), report.Message)
	}
	if n := len(report.Warnings); n > 0 {
		d.Footer = lines(d.Sprintf("Warnings: %d", n), d.Footer)
	}
	v, err := m.store.Vault(ctx)
	if err != nil {
		return err
	}
	for i, described := range report.Files {
		f := notify.File{File: described, URL: d.link(fileToken(v, report.TaskID, i, d.linksExpire())), SaveCommand: command + " --out DIR"}
		if f.Content, err = m.store.Attachment(ctx, report.TaskID, i); err != nil {
			return err
		}
		d.Files = append(d.Files, f)
	}
	if report.Status != task.Succeeded {
		return nil
	}
	return m.attach(ctx, d)
}

func (m *Manager) wordBatch(ctx context.Context, d *draft) error {
	b, err := m.batches.Get(ctx, d.delivery.Subject)
	if err != nil {
		return err
	}
	d.Subject, d.Text = b, d.Sprintf("%d of %d rows succeeded (%s)", b.Succeeded, b.Total, b.File)
	for _, code := range slices.Sorted(maps.Keys(b.Errors)) {
		d.Text = lines(d.Text, d.Sprintf("failed with %s: %d", code, b.Errors[code]))
	}
	count := func(format string, n int) {
		if n > 0 {
			d.Text = lines(d.Text, d.Sprintf(format, n))
		}
	}
	count("cancelled: %d", b.Cancelled)
	count("running: %d", b.Active)
	count("not run: %d", b.Pending)
	count("warnings: %d", b.Warnings)
	name, resume := m.nameOf(ctx, d, b.ScriptID, b.Script), ""
	switch b.State {
	case store.BatchStopped:
		d.Title, d.Text = d.Sprintf("Batch stopped: %s", name), lines(d.Text, d.Sprintf("Stopped: %s", d.explain(b.Reason)))
		resume = d.Sprintf("The rest: %s", "feedwright batch --resume "+b.ID)
	case store.BatchRunning: // since this notice was added
		d.Title = d.Sprintf("Batch stopped, and was resumed: %s", name)
	default:
		d.Title = d.Sprintf("Batch finished: %s", name)
	}
	if d.server == "" {
		d.Footer = lines(d.Sprintf("Results: %s", "feedwright batch export "+b.ID+" results.xlsx"), resume)
	} else {
		d.Links = []script.Link{{Title: d.Sprintf("Results"), URL: d.server + "/batches/" + b.ID}}
	}
	return m.attach(ctx, d)
}
