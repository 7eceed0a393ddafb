package app

import (
	"context"

	"github.com/feedwright/feedwright/internal/task"
)

// SetPublicURL tells every process with what the links in notifications begin.
func (a *App) SetPublicURL(ctx context.Context, address string) error {
	return a.store.SetSetting(ctx, "public_url", address)
}

// CountTasks counts the tasks of all processes that have a status.
func (a *App) CountTasks(ctx context.Context, status task.Status) (int, error) {
	return a.history.CountTasks(ctx, status)
}

// Attachment returns the content of one of [task.Report.Attachments].
func (a *App) Attachment(ctx context.Context, taskID string, index int) ([]byte, error) {
	return a.history.Attachment(ctx, taskID, index)
}
