package store_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/profiles"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t *testing.T, err error, words string) {
	t.Helper()
	var fault *store.Fault
	if !errors.As(err, &fault) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a fault with %q", err, words)
	}
}

// raw runs a statement behind the store's back.
func raw(t *testing.T, config store.Config, statement string) {
	t.Helper()
	driver, name := "pgx", config.Database
	if name == "" {
		driver, name = "sqlite", filepath.Join(config.Home, "feedwright.db")
	}
	db, err := sql.Open(driver, name)
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statement)
	must(t, err)
}

func TestManyOpenANewDatabaseAtOnceAndAgreeOnOneKey(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		config.Home = filepath.Join(config.Home, "新 folder #1?%20")
		var openers sync.WaitGroup
		for i := range 8 {
			openers.Go(func() {
				s, err := store.Open(t.Context(), config)
				if err == nil {
					err = errors.Join(s.PutPreset(t.Context(), fmt.Sprint(i), json.RawMessage(`{}`)), s.Close())
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		openers.Wait()
		if presets, err := storetest.Open(t, config).Presets(t.Context()); err != nil || len(presets) != 8 {
			t.Errorf("%d presets, %v", len(presets), err)
		}
	})
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, err := store.Open(t.Context(), config)
		must(t, err)
		must(t, s.Close())
		raw(t, config, `INSERT INTO feedwright_format (version_id, is_applied) VALUES (999, TRUE)`)
		file := filepath.Join(config.Home, "feedwright.db")
		before, _ := os.ReadFile(file)
		_, err = store.Open(t.Context(), config)
		wantFault(t, err, "format 999")
		if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
	})
}

func TestWhatIsNoDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "feedwright.db"), bytes.Repeat([]byte("text "), 999), 0o600))
	for words, config := range map[string]store.Config{
		"not a database":    {Home: home},
		"no data directory": {},
		"postgres://":       {Database: "mysql://root:hunter2@db/x"},
		"percent-encode":    {Database: "postgres://u:hunter2%@db/x"},
	} {
		_, err := store.Open(t.Context(), config)
		if wantFault(t, err, words); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%v shows the password", err)
		}
	}
}

func TestAWrongOrMissingKeyChangesNothing(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		const values = `{"token":"pt-9f8e7d6c5b4a","id":12345678901234567890}`
		right, wrong := config, config
		right.SecretKey, wrong.SecretKey = "the right key", "the wrong key"
		s := storetest.Open(t, right)
		must(t, s.PutPreset(t.Context(), "p", json.RawMessage(values)))

		for words, config := range map[string]store.Config{"wrong key": wrong, "missing": config} {
			other := storetest.Open(t, config)
			_, err := other.Preset(t.Context(), "p")
			wantFault(t, err, words)
			wantFault(t, other.PutPreset(t.Context(), "p", json.RawMessage(`{}`)), words)
			_, err = other.Scripts(t.Context())
			must(t, err)
		}
		if p, err := s.Preset(t.Context(), "p"); err != nil || string(p.Values) != values {
			t.Errorf("got %s, %v", p.Values, err)
		}
		files, _ := filepath.Glob(filepath.Join(config.Home, "*"))
		for _, file := range files {
			if content, _ := os.ReadFile(file); bytes.Contains(content, []byte("pt-9f8e")) || strings.HasSuffix(file, ".key") {
				t.Errorf("%s holds the secret, or is a new key", file)
			}
		}

		raw(t, config, `UPDATE presets SET name = 'moved'`)
		_, err := s.Preset(t.Context(), "moved")
		wantFault(t, err, "altered")
	})
}

func TestChangesToALoginAreMerged(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		stores := []*store.Store{storetest.Open(t, config), storetest.Open(t, config)}
		must(t, stores[0].PutProfile(t.Context(), "shop", profiles.Settings{}))
		login := stores[0].Login("shop")
		_, err := login.Load(t.Context())
		must(t, err)
		var savers sync.WaitGroup
		for i := range 20 {
			savers.Go(func() {
				if err := stores[i%2].Login("shop").Save(t.Context(), profiles.Changes{Set: []profiles.Cookie{{Name: fmt.Sprint(i)}}}); err != nil {
					t.Error(err)
				}
			})
		}
		savers.Wait()
		must(t, stores[1].PutProfile(t.Context(), "shop", profiles.Settings{Locale: "ja"}))
		if state, err := login.Load(t.Context()); err != nil || len(state.Cookies) != 20 {
			t.Errorf("%d cookies, %v", len(state.Cookies), err)
		}
		must(t, stores[1].RemoveProfile(t.Context(), "shop"))
		if err := login.Save(t.Context(), profiles.Changes{}); !store.IsNotFound(err) {
			t.Errorf("a removed profile came back: %v", err)
		}
	})
}
