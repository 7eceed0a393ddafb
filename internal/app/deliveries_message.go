package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/notify"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// messageOf words a delivery.
func (a *App) messageOf(ctx context.Context, d Delivery) (m notify.Message, err error) {
	m = notify.Message{ID: d.ID, Event: d.Event, Text: d.Detail}
	switch noticeKind(d.Event) {
	case taskEnded:
		err = a.wordTask(ctx, &m, d)
	case batchEnded:
		err = a.wordBatch(ctx, &m, d.Subject)
	case profilePaused:
		m.Title = fmt.Sprintf("The profile %s is paused", d.Subject)
		m.Footer = fmt.Sprintf("Its tasks wait. To release them, log in again (feedwright profile login %[1]q URL) or run: feedwright profile resume %[1]q", d.Subject)
		subject := map[string]string{"name": d.Subject, "reason": d.Detail}
		var link string
		if link, err = a.liveLoginLink(ctx, d.Subject); link != "" {
			m.Links, subject["loginUrl"] = []script.Link{{Title: "Log in again, or answer the site's check", URL: link}}, link
		}
		m.Subject = subject
	case scheduleBroken:
		m.Title = fmt.Sprintf("The schedule %s cannot run", d.Subject)
		m.Footer = "See: feedwright schedule list"
		m.Subject = map[string]string{"id": d.Subject, "reason": d.Detail}
	}
	return m, err
}

func (a *App) wordTask(ctx context.Context, m *notify.Message, d Delivery) error {
	report, err := a.history.Report(ctx, d.Subject)
	if err != nil {
		return err
	}
	m.Report, m.Text, m.Links = report, report.Message, report.Links
	m.Title = fmt.Sprintf("Task %s: %s", report.Status, report.Script)
	m.Footer = "feedwright task show " + report.TaskID
	m.SaveCommand = m.Footer + " --out DIR"
	if failure := report.Error; failure != nil {
		m.Text = strings.TrimSpace(fmt.Sprintf("%s: %s\n%s", failure.Code, failure.Message, report.Message))
	}
	if n := len(report.Warnings); n > 0 {
		m.Footer = fmt.Sprintf("Warnings: %d. See: %s", n, m.Footer)
	}
	report.Files = task.Unsaved(report.Files)
	link, err := a.linker(ctx, report.TaskID, d.CreatedAt.Add(linkLifetime))
	for i := 0; i < len(report.Files) && err == nil; i++ {
		f := notify.File{File: report.Files[i], URL: link(i)}
		f.Content, err = a.history.Attachment(ctx, report.TaskID, i)
		m.Files = append(m.Files, f)
	}
	return err
}

func (a *App) wordBatch(ctx context.Context, m *notify.Message, id string) error {
	b, err := a.Batch(ctx, id)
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
	m.Title, m.Footer = fmt.Sprintf("Batch %s: %s", b.State, b.Script), "Results: feedwright batch export "+b.ID+" results.xlsx"
	switch b.State {
	case store.BatchStopped:
		lines = append(lines, "Stopped: "+b.Reason)
		m.Footer += "\nThe rest: feedwright batch --resume " + b.ID
	case store.BatchRunning: // since this notice was added
		m.Title = "Batch stopped, and was resumed: " + b.Script
	default:
	}
	m.Text, m.Subject = strings.Join(lines, "\n"), b
	return nil
}
