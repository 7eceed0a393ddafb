package channels

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// exportPatience is how long a delivery stays its sender's while the export is made.
const exportPatience = 5 * time.Minute

var notInFileName = regexp.MustCompile(`[<>:"/\\|?*\pC]`)

// exportGrant is the export of one task or batch, until a time.
type exportGrant struct {
	kind    store.NoticeKind
	id      string
	format  sheet.Format
	reader  language.Language
	expires int64
}

func (g exportGrant) token(v *vault.Vault) string {
	grant := fmt.Sprintf("%s.%s.%s.%s.%d", g.kind, g.id, g.format, g.reader, g.expires)
	return fmt.Sprintf("%s.%x", grant, v.Sign("export " + grant)[:16])
}

func readExportToken(v *vault.Vault, token string) (g exportGrant, valid bool) {
	_, err := fmt.Sscan(strings.ReplaceAll(token, ".", " "), &g.kind, &g.id, &g.format, &g.reader, &g.expires)
	return g, err == nil && hmac.Equal([]byte(token), []byte(g.token(v)))
}

// attach adds the run's export to the message, if its schedule asks for one.
func (m *Manager) attach(ctx context.Context, d *draft) error {
	if d.schedule.Attach == "" {
		return nil
	}
	v, err := m.store.Vault(ctx)
	if err != nil {
		return err
	}
	// If the claim has been lost, the sender finds that out before it sends.
	if _, err := m.store.SaveDelivery(ctx, d.delivery, exportPatience); err != nil {
		return err
	}
	grant := exportGrant{store.NoticeKind(d.Event), d.delivery.Subject, d.schedule.Attach, d.Language, d.linksExpire()}
	file, notes, err := m.export(ctx, grant)
	if err != nil {
		return err
	}
	command := fmt.Sprintf("feedwright %s export %s results.%s", grant.kind, grant.id, grant.format)
	d.Files = append(d.Files, notify.File{File: file, URL: d.link(grant.token(v)), SaveCommand: command})
	for _, note := range notes {
		d.Footer = lines(d.Sprintf("In the attached file, %s", clip.Ellipsis(d.explain(note), 120)), d.Footer)
	}
	return nil
}

func (m *Manager) export(ctx context.Context, g exportGrant) (file task.File, notes []string, err error) {
	write := m.tasks.Export
	if g.kind == store.BatchEnded {
		write = m.batches.Export
	}
	var content bytes.Buffer
	if notes, err = write(ctx, g.id, g.format, g.reader, &content); err != nil {
		return file, nil, err
	}
	stem, err := m.exportName(ctx, g.id)
	return task.File{Name: stem + "." + string(g.format), Format: string(g.format), Size: content.Len(), Content: content.Bytes()}, notes, err
}

// exportName has the schedule's name and the run's day, so that one day's file is told from the next.
func (m *Manager) exportName(ctx context.Context, runID string) (string, error) {
	run, err := m.store.ScheduleRun(ctx, runID)
	if store.IsNotFound(err) { // the schedule has been removed
		return runID, nil
	} else if err != nil {
		return "", err
	}
	s, err := m.store.Schedule(ctx, run.ScheduleID)
	if err != nil {
		return "", err
	}
	zone, err := time.LoadLocation(s.Zone)
	if err != nil {
		return "", err
	}
	name := notInFileName.ReplaceAllString(clip.Prefix(cmp.Or(s.Name, s.Script), 120), "_")
	return name + "-" + run.CreatedAt.In(zone).Format(time.DateOnly), nil
}

func (m *Manager) signedExport(ctx context.Context, g exportGrant) (name string, content []byte, err error) {
	if time.Now().Unix() > g.expires {
		return "", nil, errLinkExpired
	}
	file, _, err := m.export(ctx, g)
	if store.IsNotFound(err) {
		return "", nil, errLinkPruned
	}
	return file.Name, file.Content, err
}
