package chrome

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const scratchPrefix = "feedwright-browser-"

// localState tells a new profile that the account's password is not blank, as checked at the end of time. Otherwise
// Chrome on Windows finds out by logging in with a blank one, and ten failed logins can lock the account.
// See CheckBlankPasswordWithPrefs in Chromium. Chrome writes a 64-bit number as a string.
const localState = `{"password_manager":{"os_password_blank":false,"os_password_last_changed":"9223372036854775807"}}`

// scratch is the folder that holds all that one browser writes. Its owner
// holds a lock in it, which the system releases however the owner ends.
type scratch struct {
	dir  string
	lock *flock.Flock
}

func scratchParent() string {
	// Chrome puts a socket some 75 bytes below this folder, and a socket's path ends at 104.
	if dir := os.TempDir(); len(dir) <= 28 || runtime.GOOS != "linux" {
		return dir
	}
	return "/tmp"
}

func newScratch(parent string) (*scratch, error) {
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot make the browser's temporary folder: %w. Point TMPDIR at a folder that can be written", err)
	}
	s := scratchAt(dir)
	if err := s.prepare(); err != nil {
		s.remove()
		return nil, fmt.Errorf("preparing the browser's temporary folder: %w", err)
	}
	return s, nil
}

func (s *scratch) prepare() error {
	if err := s.lock.Lock(); err != nil {
		return err
	}
	if err := os.Mkdir(s.profileDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.profileDir(), "Local State"), []byte(localState), 0o600)
}

func scratchAt(dir string) *scratch {
	return &scratch{dir: dir, lock: flock.New(filepath.Join(dir, "owner"))}
}

func (s *scratch) profileDir() string { return filepath.Join(s.dir, "profile") }

// remove tries for a while, since the browser's children take a moment to die and let go.
func (s *scratch) remove() {
	_ = s.lock.Close() // Windows cannot delete an open file
	for range 40 {
		if os.RemoveAll(s.dir) == nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// sweep removes the folders of owners that died.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // what cannot be listed cannot be swept
	for _, entry := range entries {
		if ours, _ := filepath.Match(scratchPrefix+"[0-9]*", entry.Name()); !ours || !entry.IsDir() {
			continue
		}
		s := scratchAt(filepath.Join(parent, entry.Name()))
		if s.beingMade() {
			continue
		}
		if free, _ := s.lock.TryLock(); free {
			_ = s.lock.Close()
			_ = os.RemoveAll(s.dir) // the next start tries again
		}
	}
}

// beingMade reports whether the owner may not have taken the lock yet.
func (s *scratch) beingMade() bool {
	if _, err := os.Stat(s.profileDir()); err == nil {
		return false
	}
	info, err := os.Stat(s.dir)
	return err != nil || time.Since(info.ModTime()) < time.Minute
}
