package suite

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/har"
)

const (
	maxSuiteSize     = 8 << 20
	maxRecordingSize = 512 << 20
)

var suiteSuffix = regexp.MustCompile(`(?i)\.test\.ya?ml$`)

// find returns each named file, and the suites in and below each named folder, once each.
func find(paths []string) (files []string, mistakes Mistakes) {
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := suitesAt(path)
		if err != nil {
			mistakes = append(mistakes, Mistake{File: path, Message: err.Error()})
		}
		for _, file := range found {
			whole, _ := filepath.Abs(file) // the name itself will do without a working folder
			if whole = cmp.Or(whole, file); !seen[whole] {
				files, seen[whole] = append(files, file), true
			}
		}
	}
	return files, mistakes
}

func suitesAt(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		// Windows' shells leave patterns to the program.
		if files, _ = filepath.Glob(path); len(files) > 0 {
			return files, nil
		}
		return nil, errors.Unwrap(err)
	}
	if !info.IsDir() && strings.HasSuffix(path, ".js") {
		return nil, errors.New("this is a script: name a suite, a *.test.yaml file with cases")
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && suiteSuffix.MatchString(name) && !strings.HasPrefix(entry.Name(), "."):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = errors.New("no *.test.yaml file is in this folder, or below it")
	}
	return files, err
}

func readFile(path string, limit int) (content []byte, err error) {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		content, err = io.ReadAll(io.LimitReader(f, int64(limit)+1))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if len(content) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return content, nil
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

// fileNameOf is one path element, valid on every system. Its hash tells apart names that differ only in signs or letter case.
func fileNameOf(name string) string {
	words := []rune(notWord.ReplaceAllString(strings.ToLower(name), "-"))
	hash := sha256.Sum256([]byte(name))
	return strings.TrimLeft(fmt.Sprintf("%s-%x", strings.Trim(string(words[:min(len(words), 40)]), "-"), hash[:4]), "-")
}

func recordingPath(suiteFile, caseName string) string {
	return filepath.Join(suiteSuffix.ReplaceAllString(suiteFile, "")+".recordings", fileNameOf(caseName)+".har")
}

var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// snapshotPath names the system, since each draws text in its own way.
func snapshotPath(suiteFile, caseName, name string) string {
	if name = strings.TrimSuffix(name, ".png"); !plainName.MatchString(name) {
		name = fileNameOf(name)
	}
	return filepath.Join(suiteSuffix.ReplaceAllString(suiteFile, "")+".screenshots", fileNameOf(caseName), name+"-"+runtime.GOOS+".png")
}

func (c *testCase) loadRecording() error {
	path := recordingPath(c.suite.file, c.name)
	text, err := readFile(path, maxRecordingSize)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && len(c.mocks) > 0:
		c.recording = &har.Log{} // the mocks may answer everything
		return nil
	case missing:
		return fmt.Errorf("the case has no recording, %s: make it with --record", path)
	case err != nil:
		return err
	}
	if c.recording, err = har.Parse(text); err != nil {
		return fmt.Errorf("%s is not a HAR file (%w): make it again with --record", path, err)
	}
	return nil
}

// saveRecording keeps what the site said, without what the mocks did.
func saveRecording(path string, traffic har.Log) error {
	traffic.Entries = slices.DeleteFunc(slices.Clone(traffic.Entries), isMocked)
	return replaceFile(path, traffic.Bytes())
}

// replaceFile leaves the old file whole until the new one is.
func replaceFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
