// Package library finds the code that a script's @require lines name.
package library

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/feedwright/feedwright/internal/app/scripts/download"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// MaxSize is the limit, in bytes, of all of one script's libraries together.
const MaxSize = 16 << 20

// Cache keeps what has been downloaded. Library returns nil for what it lacks.
type Cache interface {
	Library(ctx context.Context, key string) ([]byte, error)
	KeepLibrary(ctx context.Context, key string, source []byte) error
}

// Loader loads libraries. Its Cache may be nil.
type Loader struct {
	Client download.Client
	Cache  Cache
	// Held are libraries that the script already has, by location. They are not read again.
	Held map[string][]byte
}

// Load returns the source of each @require line. dir is the folder of the script's file; it is
// empty for a script from anywhere else, which may name no path. An error is a [*script.Error], unless the cache failed.
func (l Loader) Load(ctx context.Context, s *script.Script, dir string) ([][]byte, error) {
	var sources [][]byte
	total := 0
	for _, require := range s.Requires {
		source, err := l.load(ctx, require, dir)
		if total += len(source); err == nil && total > MaxSize {
			err = fmt.Errorf("the script's libraries are larger than the limit of %d MiB", MaxSize>>20)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, cacheFailed := errors.AsType[task.Coded](err); cacheFailed {
			return nil, err
		}
		if err != nil {
			return nil, &script.Error{Code: script.CodeInvalidScript, Message: fmt.Sprintf("@require at line %d: %v", require.Line, err)}
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// IsLocal reports whether a @require names a file.
func IsLocal(require script.Require) bool {
	return !strings.Contains(require.Location, "://") && !strings.HasPrefix(require.Location, "//")
}

func (l Loader) load(ctx context.Context, require script.Require, dir string) ([]byte, error) {
	if held, ok := l.Held[require.Location]; ok && verify(require, held) == nil {
		return held, nil
	}
	if IsLocal(require) {
		return ReadLocal(require, dir)
	}
	// What came from a test server, or unverified, must not stand in for the real thing later.
	key := require.Location
	if l.Client.Insecure || len(l.Client.HostMap) > 0 {
		key = fmt.Sprint(key, " ", l.Client)
	}
	if l.Cache != nil {
		if kept, err := l.Cache.Library(ctx, key); err != nil || (kept != nil && verify(require, kept) == nil) {
			return kept, err
		}
	}
	source, err := l.Client.Get(ctx, require.Location, MaxSize)
	if err == nil {
		err = verify(require, source)
	}
	if err == nil && l.Cache != nil {
		err = l.Cache.KeepLibrary(ctx, key, source)
	}
	return source, err
}

// ReadLocal reads and verifies a library in or below dir.
func ReadLocal(require script.Require, dir string) ([]byte, error) {
	if dir == "" {
		return nil, fmt.Errorf("%s is a local path, which only a script in a local file may name: use an HTTPS address", require.Location)
	}
	f, err := os.OpenInRoot(dir, filepath.FromSlash(strings.ReplaceAll(require.Location, `\`, "/")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s beside the script", require.Location)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): keep libraries in or below the script's folder", require.Location, errors.Unwrap(err))
	}
	defer f.Close()
	source, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return source, verify(require, source)
}

// Check reports each local library that cannot be read as a warning, and each with a wrong hash as an error.
func Check(s *script.Script, dir string) []script.Problem {
	var problems []script.Problem
	for _, require := range s.Requires {
		if !IsLocal(require) {
			continue
		}
		if _, err := ReadLocal(require, dir); err != nil {
			severity := script.SeverityWarning
			if errors.Is(err, errWrongHash) {
				severity = script.SeverityError
			}
			problems = append(problems, script.Problem{Severity: severity, Line: require.Line, Message: "@require: " + err.Error()})
		}
	}
	return problems
}

var errWrongHash = errors.New("is not the library that the script names")

func verify(require script.Require, source []byte) error {
	if sum := sha256.Sum256(source); require.SHA256 != nil && !bytes.Equal(sum[:], require.SHA256) {
		return fmt.Errorf("%s %w: its hash is sha256=%x. If you trust the change, write that after the #", require.Location, errWrongHash, sum)
	}
	return nil
}
