package vault

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// ReadSecret returns the secret in a file.
func ReadSecret(file string) (string, error) {
	text, err := os.ReadFile(file)
	secret := strings.TrimSpace(string(text))
	if err == nil && secret == "" {
		err = fmt.Errorf("%s is empty", file)
	}
	return secret, err
}

// EnsureSecret is ReadSecret, after it has made the file if there is none. Of processes that
// do so at once, all get the same secret.
func EnsureSecret(file string) (string, error) {
	if secret, err := ReadSecret(file); !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(filepath.Dir(file), "secrets.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if secret, err := ReadSecret(file); !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}

	secret := rand.Text() + rand.Text()
	f, err := os.OpenFile(file+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(secret + "\n")
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return "", err
	}
	return secret, os.Rename(f.Name(), file)
}
