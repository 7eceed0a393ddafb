package chrome

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Chromium skips its login if the stored time is not before the password's last change. It counts microseconds since 1601.
func TestANewProfileDoesNotTryABlankWindowsPassword(t *testing.T) {
	t.Parallel()
	s, err := newScratch(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.remove()
	text, err := os.ReadFile(filepath.Join(s.profileDir(), "Local State"))
	if err != nil {
		t.Fatal(err)
	}
	var state struct {
		Passwords struct {
			Blank       bool  `json:"os_password_blank"`
			LastChanged int64 `json:"os_password_last_changed,string"`
		} `json:"password_manager"`
	}
	if err := json.Unmarshal(text, &state); err != nil {
		t.Fatal(err)
	}
	nextYear := time.Now().AddDate(1, 0, 0).UnixMicro() - time.Date(1601, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	if state.Passwords.Blank || state.Passwords.LastChanged < nextYear {
		t.Errorf("Local State is %s", text)
	}
}
