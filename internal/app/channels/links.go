package channels

import (
	"context"
	"crypto/hmac"
	"fmt"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/kit/vault"
	"github.com/feedwright/feedwright/internal/store"
)

const linkLifetime = 7 * 24 * time.Hour

// deadLinkError is a [*store.NotFoundError] in words for someone who clicked in a chat.
type deadLinkError string

func (e deadLinkError) Error() string { return string(e) }
func (deadLinkError) Unwrap() error   { return &store.NotFoundError{Kind: "link"} }

const (
	errLinkInvalid deadLinkError = "this link is not valid: check that the whole of it was copied"
	errLinkExpired deadLinkError = "this link has expired: download the file from the task's page in the console, while the task is in the history"
	errLinkPruned  deadLinkError = "this link's task is no longer in the history"
)

// fileToken grants one of a task's files until a time.
func fileToken(v *vault.Vault, taskID string, position int, expires int64) string {
	grant := fmt.Sprintf("%s.%d.%d", taskID, position, expires)
	return fmt.Sprintf("%s.%x", grant, v.Sign("file " + grant)[:16])
}

// link is the address of what a token grants. It is empty if no server has said where it is.
func (d *draft) link(token string) string {
	if d.server == "" {
		return ""
	}
	return d.server + "/files/" + token
}

func (d *draft) linksExpire() int64 { return d.delivery.CreatedAt.Add(linkLifetime).Unix() }

// SignedFile returns the file that a notification linked to. For a token that is forged or has
// expired, the error satisfies [store.IsNotFound].
func (m *Manager) SignedFile(ctx context.Context, token string) (name string, content []byte, err error) {
	v, err := m.store.Vault(ctx)
	if err != nil {
		return "", nil, err
	}
	if grant, valid := readExportToken(v, token); valid {
		return m.signedExport(ctx, grant)
	}
	var position int
	var expires int64
	id, rest, _ := strings.Cut(token, ".")
	if _, err := fmt.Sscanf(rest, "%d.%d.", &position, &expires); err != nil || !hmac.Equal([]byte(token), []byte(fileToken(v, id, position, expires))) {
		return "", nil, errLinkInvalid
	}
	if time.Now().Unix() > expires {
		return "", nil, errLinkExpired
	}
	report, err := m.store.Report(ctx, id)
	switch {
	case store.IsNotFound(err):
		return "", nil, errLinkPruned
	case err != nil:
		return "", nil, err
	case position >= len(report.Files): // evidence comes after them
		return "", nil, errLinkInvalid
	}
	content, err = m.store.Attachment(ctx, id, position)
	return report.Files[position].Name, content, err
}

// SetPublicURL tells every process with what the links in notifications begin.
func (m *Manager) SetPublicURL(ctx context.Context, address string) error {
	return m.store.SetSetting(ctx, "public_url", address)
}
