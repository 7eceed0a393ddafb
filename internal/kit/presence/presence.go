// Package presence lets processes that share a folder see at once that one of them has died.
// Each holds a lock on a file, which the system releases however the process ends.
package presence

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Folder holds the files. Where it is empty or cannot be written, nobody is known to have died.
type Folder string

// In returns the Folder below a data folder.
func In(home string) Folder {
	if home == "" {
		return ""
	}
	return Folder(filepath.Join(home, "running"))
}

// Announce shows this process as alive under name, until leave is called or it dies.
func (f Folder) Announce(name string) (leave func()) {
	lock := flock.New(filepath.Join(string(f), name))
	if f == "" || os.MkdirAll(string(f), 0o700) != nil {
		return func() {}
	}
	leave = func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
	if lock.Lock() != nil {
		leave() // a file that is not locked would say "dead"
	}
	return leave
}

// Died reports whether the process called name was announced here, and has died.
func (f Folder) Died(name string) bool {
	if f == "" {
		return false
	}
	lock := flock.New(filepath.Join(string(f), filepath.Base(name)), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, _ := lock.TryRLock()
	return free
}

// Sweep removes the files of processes that died.
func (f Folder) Sweep() {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		// A new file may not have been locked yet.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute && f.Died(entry.Name()) {
			_ = os.Remove(filepath.Join(string(f), entry.Name()))
		}
	}
}
