package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
)

// FileName is the settings file that is looked for in the data folder and in the working folder.
const FileName = "feedwright.yaml"

const (
	fileFlag     = "config"
	fileVariable = "FEEDWRIGHT_CONFIG"
	maxFileSize  = 256 << 10
	hostMapKey   = "host-map"
	nullTag      = "!!null"
)

type settingsFile struct {
	name string
	// trusted is false for a file that lies in the working folder, which may be anybody's.
	trusted bool
}

// findFiles lists the files to read. A later one wins.
func findFiles(flags *pflag.FlagSet, home string) []settingsFile {
	if flag := flags.Lookup(fileFlag); flag != nil && flag.Value.String() != "" {
		return []settingsFile{{flag.Value.String(), true}}
	}
	if name := os.Getenv(fileVariable); name != "" {
		return []settingsFile{{name, true}}
	}
	var files []settingsFile
	ownName := filepath.Join(home, FileName)
	own, err := os.Stat(ownName)
	hasOwn := home != "" && err == nil
	if hasOwn {
		files = append(files, settingsFile{ownName, true})
	}
	if found, err := os.Stat(FileName); err == nil && (!hasOwn || !os.SameFile(own, found)) {
		files = append(files, settingsFile{FileName, false})
	}
	return files
}

// layOver adds the file's settings to v, and its hosts to those that earlier files mapped.
func (f settingsFile) layOver(v *viper.Viper, hosts map[string]string) error {
	values, err := readFile(f.name)
	if err != nil {
		return err
	}
	maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
	if !f.trusted {
		if err := checkHarmless(values); err != nil {
			return err
		}
	}
	if value, given := values[hostMapKey]; given {
		added, err := pairs(value)
		if err != nil {
			return fmt.Errorf("%s: %w", hostMapKey, err)
		}
		maps.Copy(hosts, added)
		values[hostMapKey] = maps.Clone(hosts)
	}
	return v.MergeConfigMap(values)
}

// readFile returns each setting in a file as a string, a []string or a map[string]string.
// Viper's own reader would turn `out: 007` into 7 and `out: 2026-01-31` into a time.
func readFile(name string) (map[string]any, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("larger than the limit of %d KiB", maxFileSize>>10)
	}
	return parseFile(text)
}

func parseFile(text []byte) (map[string]any, error) {
	const syntax = `write one "key: value" a line, in UTF-8, with a space after the colon, no tabs, and a Windows path in single quotes`
	values := map[string]any{}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("%w (%s)", err, syntax)
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && (root.Kind != yaml.ScalarNode || root.ShortTag() != nullTag) {
			return nil, fmt.Errorf("line %d: %s", root.Line, syntax)
		}
		for pair := range slices.Chunk(root.Content, 2) {
			if err := addSetting(values, strings.ToLower(pair[0].Value), pair[1]); err != nil {
				return nil, fmt.Errorf("line %d: %w", pair[0].Line, err)
			}
		}
	}
}

func addSetting(values map[string]any, key string, node *yaml.Node) (err error) {
	var known []string
	for _, s := range Settings() {
		known = append(known, s.Key)
	}
	if !slices.Contains(known, key) {
		return unknownKey(key, known)
	}
	if _, twice := values[key]; twice {
		return fmt.Errorf("%s is set twice: keep one", key)
	}

	switch node.ShortTag() {
	case nullTag:
		values[key] = nil
	case "!!seq":
		values[key], err = decodeNode[[]string](node)
	case "!!map":
		values[key], err = decodeNode[map[string]string](node)
	default:
		values[key], err = decodeNode[string](node)
	}
	if err != nil {
		return fmt.Errorf("%s: want plain values, each name once: %w", key, err)
	}
	return nil
}

func decodeNode[T any](node *yaml.Node) (value T, err error) {
	err = node.Decode(&value)
	return value, err
}

func unknownKey(key string, known []string) error {
	bare := strings.TrimPrefix(key, "feedwright_")
	distance := func(to string) int { return levenshtein.Distance(bare, to, nil) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= (len(nearest)+1)/2 {
		return fmt.Errorf("unknown setting %q: did you mean %q?", key, nearest)
	}
	return fmt.Errorf("unknown setting %q: the settings are %s", key, strings.Join(known, ", "))
}
