package config

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// path is a string in which a leading ~ is the user's folder: no shell expands it in a file.
type path string

// decode stores a value from a flag, a variable or YAML in the field that target points to.
func decode(value, target any) (err error) {
	switch target := target.(type) {
	case *[]string:
		*target, err = list(value)
		return err
	case *map[string]string:
		*target, err = pairs(value)
		return err
	}

	text, err := scalar(value)
	if err != nil {
		return err
	}
	switch target := target.(type) {
	case *string:
		*target = text
	case *path:
		*target, err = expandHome(text)
	case *bool:
		*target, err = boolean(text)
	case *time.Duration:
		*target, err = ParseDuration(text)
	case *int:
		if *target, err = strconv.Atoi(text); err != nil || *target < 0 {
			err = fmt.Errorf("%q is not a count: write a whole number, such as 4", text)
		}
	case *size:
		*target, err = byteSize(text)
	default:
		panic(fmt.Sprintf("config: cannot decode a %T", target))
	}
	return err
}

func scalar(value any) (string, error) {
	switch value.(type) {
	case []string, map[string]string:
		return "", errors.New("want one value, not a list or a table")
	}
	// `set NAME=value && ...` in cmd.exe keeps the space before the ampersands.
	return strings.TrimSpace(fmt.Sprint(value)), nil
}

func expandHome(text string) (path, error) {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", fmt.Errorf(`%q holds a control character: in YAML, put a Windows path in single quotes, as 'C:\tools'`, text)
	}
	if text != "~" && !strings.HasPrefix(filepath.ToSlash(text), "~/") {
		return path(text), nil
	}
	home, err := os.UserHomeDir()
	return path(filepath.Join(home, text[1:])), err
}

func boolean(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// size is a number of bytes, written with a unit.
type size int64

func byteSize(text string) (size, error) {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > math.MaxInt64 || strings.Trim(text, "0123456789.") == "" {
		return 0, fmt.Errorf("%q is not a size: write a number above zero with its unit, such as 500MB or 5GiB", text)
	}
	return size(n), nil
}

// ParseDuration reads a length of time above zero, as Go writes it or in days: 30s, 1h30m, 7d.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if d, err = time.ParseDuration(days + "h"); d > math.MaxInt64/24 {
			d = 0
		}
		d *= 24
	}
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time: write a number above zero with its unit, such as 30s, 1h30m or 7d", text)
	}
	return d, nil
}

// list accepts a YAML list, a repeated flag, and commas within either.
func list(value any) ([]string, error) {
	texts, ok := value.([]string)
	if !ok {
		text, err := scalar(value)
		if err != nil {
			return nil, errors.New("want a list, not a table")
		}
		texts = []string{text}
	}

	var items []string
	for item := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items, nil
}

// pairs accepts a YAML table, or a list of NAME=VALUE. Names are hosts, so their case is dropped.
func pairs(value any) (map[string]string, error) {
	if table, ok := value.(map[string]string); ok {
		var items []string
		for name, text := range table {
			items = append(items, name+"="+text)
		}
		value = items
	}
	items, err := list(value)
	if err != nil || len(items) == 0 {
		return nil, err
	}

	result := make(map[string]string, len(items))
	for _, item := range items {
		name, text, _ := strings.Cut(item, "=")
		name, text = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(text)
		if name == "" || text == "" {
			return nil, fmt.Errorf("%q needs a name and a value, such as shop.example=10.0.0.5:8080", item)
		}
		if earlier, ok := result[name]; ok && earlier != text {
			return nil, fmt.Errorf("%s is given twice, as %s and as %s: keep one", name, earlier, text)
		}
		result[name] = text
	}
	return result, nil
}
