package channels

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// messageOf words a delivery.
func (m *Manager) messageOf(ctx context.Context, d Delivery) (message notify.Message, err error) {
	message = notify.Message{ID: d.ID, Event: d.Event, Text: d.Detail}
	switch store.NoticeKind(d.Event) {
	case store.TaskEnded:
		err = m.wordTask(ctx, &message, d)
	case store.BatchEnded:
		err = m.wordBatch(ctx, &message, d.Subject)
	case store.ProfilePaused:
		message.Title = fmt.Sprintf("The profile %s is paused", d.Subject)
		message.Footer = fmt.Sprintf("Its tasks wait. To release them, log in again (feedwright profile login %[1]q URL) or run: feedwright profile resume %[1]q", d.Subject)
		subject := map[string]string{"name": d.Subject, "reason": d.Detail}
		var link string
		if link, err = m.liveLoginLink(ctx, d.Subject); link != "" {
			message.Links, subject["loginUrl"] = []script.Link{{Title: "Log in again, or answer the site's check", URL: link}}, link
		}
		message.Subject = subject
	case store.ScheduleBroken:
		message.Title = fmt.Sprintf("The schedule %s cannot run", d.Subject)
		message.Footer = "See: feedwright schedule list"
		message.Subject = map[string]string{"id": d.Subject, "reason": d.Detail}
	}
	if err != nil {
		return message, err
	}
	message.Changes, err = m.changesOf(ctx, d.Subject)
	return message, err
}

// changesOf is nil unless a task or a batch is the run of a schedule that tells only changes.
func (m *Manager) changesOf(ctx context.Context, id string) ([]changes.Change, error) {
	run, err := m.store.ScheduleRun(ctx, id)
	if store.IsNotFound(err) {
		return nil, nil
	}
	if err != nil || !run.Quiet {
		return nil, err
	}
	found, err := m.store.RunChanges(ctx, id)
	return append([]changes.Change{}, found...), err
}

func (m *Manager) wordTask(ctx context.Context, message *notify.Message, d Delivery) error {
	report, err := m.store.Report(ctx, d.Subject)
	if err != nil {
		return err
	}
	message.Report, message.Text, message.Links = report, report.Message, report.Links
	message.Title = fmt.Sprintf("Task %s: %s", report.Status, report.Script)
	message.Footer = "feedwright task show " + report.TaskID
	message.SaveCommand = message.Footer + " --out DIR"
	if failure := report.Error; failure != nil {
		message.Text = strings.TrimSpace(fmt.Sprintf("%s: %s\n%s", failure.Code, failure.Message, report.Message))
	}
	if n := len(report.Warnings); n > 0 {
		message.Footer = fmt.Sprintf("Warnings: %d. See: %s", n, message.Footer)
	}
	report.Files = task.Unsaved(report.Files)
	link, err := m.linker(ctx, report.TaskID, d.CreatedAt.Add(linkLifetime))
	for i := 0; i < len(report.Files) && err == nil; i++ {
		f := notify.File{File: report.Files[i], URL: link(i)}
		f.Content, err = m.store.Attachment(ctx, report.TaskID, i)
		message.Files = append(message.Files, f)
	}
	return err
}

func (m *Manager) wordBatch(ctx context.Context, message *notify.Message, id string) error {
	b, err := m.batches.Get(ctx, id)
	if err != nil {
		return err
	}
	lines := []string{fmt.Sprintf("%d of %d rows succeeded (%s)", b.Succeeded, b.Total, b.File)}
	count := func(label string, n int) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d", label, n))
		}
	}
	for _, code := range slices.Sorted(maps.Keys(b.Errors)) {
		count("failed with "+string(code), b.Errors[code])
	}
	count("cancelled", b.Cancelled)
	count("running", b.Active)
	count("not run", b.Pending)
	count("warnings", b.Warnings)
	message.Title, message.Footer = fmt.Sprintf("Batch %s: %s", b.State, b.Script), "Results: feedwright batch export "+b.ID+" results.xlsx"
	switch b.State {
	case store.BatchStopped:
		lines = append(lines, "Stopped: "+b.Reason)
		message.Footer += "\nThe rest: feedwright batch --resume " + b.ID
	case store.BatchRunning: // since this notice was added
		message.Title = "Batch stopped, and was resumed: " + b.Script
	default:
	}
	message.Text, message.Subject = strings.Join(lines, "\n"), b
	return nil
}
