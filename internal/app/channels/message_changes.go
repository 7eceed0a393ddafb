package channels

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/clip"
)

// addChanges lists what changed, if the message is about the run of a schedule that tells only changes.
func (m *Manager) addChanges(ctx context.Context, d *draft) error {
	const listed = 20
	if !d.run.Quiet {
		return nil
	}
	found, err := m.store.RunChanges(ctx, d.run.ID)
	if err != nil {
		return err
	}
	d.Changes = append([]changes.Change{}, found...)
	if d.run.Baseline {
		d.Text = lines(d.Text, d.Sprintf("This is the first run. From now on, only changes and failures are sent."))
	}
	if len(found) == 0 {
		return nil
	}
	list := []string{d.Sprintf("Changes: %d", len(found))}
	for _, change := range found[:min(len(found), listed)] {
		list = append(list, strings.Join(strings.Fields(d.wordChange(change)), " "))
	}
	if len(found) > listed {
		list = append(list, d.Sprintf("and %d more", len(found)-listed))
	}
	// A text that is too long loses its end. That may be a script's message, but never the news of a failure.
	if d.Report != nil && d.Report.Error == nil {
		d.Text = lines(lines(list...), d.Text)
	} else {
		d.Text = lines(d.Text, lines(list...))
	}
	return nil
}

func (d *draft) wordChange(change changes.Change) string {
	const longest = 80
	value := func(raw []byte) string {
		return cmp.Or(clip.Ellipsis(gjson.ParseBytes(raw).String(), longest), d.Sprintf("(none)"))
	}
	what := clip.Ellipsis(change.Key, longest) + " " + clip.Ellipsis(change.Field, longest)
	switch change.Kind {
	case changes.Added:
		return d.Sprintf("%s added", cmp.Or(strings.TrimSpace(what), value(change.After)))
	case changes.Removed:
		return d.Sprintf("%s removed", cmp.Or(strings.TrimSpace(what), value(change.Before)))
	default:
		return what + " " + value(change.Before) + " → " + value(change.After)
	}
}
