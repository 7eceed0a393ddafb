package scripts

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/script"
)

// The reasons, to be found with [errors.Is], for which there is no update to review.
var (
	ErrUpToDate        = refusal.New("is up to date")
	ErrNoUpdateAddress = refusal.New("has no address to update from")
)

// ReviewUpdate downloads an installed script's next version: from its @downloadURL, or else
// its @updateURL, or else the address that it was last installed from.
func (m *Manager) ReviewUpdate(ctx context.Context, idOrName string) (*Review, error) {
	installed, err := m.findScript(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	p, err := m.ProgramOf(ctx, installed)
	if err != nil {
		return nil, err
	}
	if updatesAreOff(p.Script) {
		return nil, fmt.Errorf("%q %w, since its author has turned updates off: install its newer file", installed.Name, ErrNoUpdateAddress)
	}
	address := downloadAddress(p.Script, installAddress(installed))
	if address == "" {
		return nil, fmt.Errorf("%q %w: give it an @updateURL, or install its newer file", installed.Name, ErrNoUpdateAddress)
	}
	errUpToDate := fmt.Errorf("%q %w, at version %s", installed.Name, ErrUpToDate, installed.Version)

	if p.UpdateURL != "" && p.UpdateURL != address {
		switch version, err := m.announcedVersion(ctx, p.UpdateURL); {
		case err != nil:
			return nil, err
		case script.CompareVersions(version, installed.Version) == 0:
			return nil, errUpToDate
		}
	}
	s, origin, err := m.downloadScript(ctx, address)
	if err != nil {
		return nil, err
	}
	if isSourceOf(installed.Pristine, s) || isSourceOf(installed.Code, s) {
		return nil, errUpToDate
	}
	if err := checkIdentity(installed, s); err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	if installed.UpdateAddress != "" && script.CompareVersions(s.Version, installed.Version) <= 0 { // the file was ahead of the address
		return nil, errUpToDate
	}
	return m.review(ctx, s, origin, "")
}

func updatesAreOff(s *script.Script) bool { return s.DownloadURL == "none" || s.UpdateURL == "none" }

// installAddress may also be a file's path, or empty.
func installAddress(s store.Script) string { return cmp.Or(s.UpdateAddress, s.Origin) }

// inheritedAddress keeps the installed script's address for a version that has none, in its metadata or as its origin.
func inheritedAddress(s *script.Script, origin string, installed store.Script) string {
	if updatesAreOff(s) || downloadAddress(s, origin) != "" {
		return ""
	}
	return downloadAddress(s, installAddress(installed))
}

// downloadAddress is empty for a script that gets no updates.
func downloadAddress(s *script.Script, origin string) string {
	if updatesAreOff(s) {
		return ""
	}
	if !strings.HasPrefix(origin, "https://") {
		origin = ""
	}
	// By custom, NAME.meta.js holds only the metadata of the NAME.user.js beside it.
	return cmp.Or(s.DownloadURL, strings.Replace(s.UpdateURL, ".meta.js", ".user.js", 1), origin)
}

// announcedVersion reads the metadata at an @updateURL.
func (m *Manager) announcedVersion(ctx context.Context, address string) (string, error) {
	metadata, err := m.download.Get(ctx, address, script.MaxSourceSize)
	if err != nil {
		return "", err
	}
	announced, _ := script.Parse(metadata) // it need not be a whole script
	if announced.Version == "" {
		return "", refusal.New("there is no @version at the script's @updateURL: ask its author for the new address")
	}
	return announced.Version, nil
}

func isSourceOf(code store.Code, s *script.Script) bool {
	return strings.HasPrefix(string(code), string(store.CodeOf([][]byte{[]byte(s.Source)})))
}
