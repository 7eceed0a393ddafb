package task

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func expectEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
		t.Errorf("%s holds %v, %v; want %d entries", dir, entries, err, want)
	}
}

func TestReportJSON(t *testing.T) {
	got, err := json.Marshal(Report{
		Header: Header{Status: Succeeded}, Data: json.RawMessage(`12345678901234567890`),
		Outcome: Outcome{Evidence: []File{{Name: "page.html", Size: 2, Content: []byte("hi")}}},
	})
	const want = `{"taskId":"","script":"","tool":"","source":"","status":"succeeded","durationMs":0,"data":12345678901234567890,` +
		`"links":[],"files":[],"warnings":[],"logs":[],"evidence":[{"name":"page.html","size":2}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestIDsSortInTheOrderMade(t *testing.T) {
	previous := NewID()
	for range 1000 {
		id := NewID()
		if id <= previous {
			t.Fatalf("%s came after %s", id, previous)
		}
		previous = id
	}
}

func TestSaveMakesNoFolderForNothing(t *testing.T) {
	parent := t.TempDir()
	if err := new(Report).Save(filepath.Join(parent, "out")); err != nil {
		t.Fatal(err)
	}
	expectEntries(t, parent, 0)
}

func TestTasksThatShareAFolderOverwriteNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	reports := make([]Report, 8)
	var wg sync.WaitGroup
	for i := range reports {
		reports[i].Files = []File{{Name: "结果.csv", Content: []byte(strconv.Itoa(i))}}
		reports[i].Evidence = []File{{Name: "结果.csv", Content: []byte("evidence")}}
		wg.Go(func() {
			if err := reports[i].Save(dir); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	for i, report := range reports {
		expectContent(t, report.Files[0].Path, strconv.Itoa(i))
		expectContent(t, report.Evidence[0].Path, "evidence")
	}
	if _, err := os.Stat(filepath.Join(dir, "结果 (16).csv")); err != nil {
		t.Error(err)
	}
}

func TestSaveStaysInItsFolderAndGoesOnAfterAFailure(t *testing.T) {
	parent := t.TempDir()
	report := Report{Outcome: Outcome{Files: []File{{Name: "../escaped.txt"}, {Name: "kept.txt", Content: []byte("kept")}}}}
	if err := report.Save(filepath.Join(parent, "out")); err == nil || report.Files[0].Path != "" {
		t.Errorf("got %v and the path %q; want an error and no path", err, report.Files[0].Path)
	}
	expectEntries(t, parent, 1)
	expectContent(t, report.Files[1].Path, "kept")
}

func TestCheckFolder(t *testing.T) {
	dir := t.TempDir()
	if err := CheckFolder(filepath.Join(dir, "not", "yet")); err != nil {
		t.Error(err)
	}
	expectEntries(t, dir, 0)

	file := filepath.Join(dir, "report.csv")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := CheckFolder(filepath.Join(file, "out")); err == nil || !strings.Contains(err.Error(), "report.csv is a file") {
		t.Errorf("got %v", err)
	}
}
