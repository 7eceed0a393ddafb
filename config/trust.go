package config

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"regexp"
)

// An allowance is what a file that is only found in the working folder may make of a setting.
type allowance struct {
	// limit says which values are allowed; it is empty if all are.
	limit  string
	allows func(Config) bool
}

var anyValue = allowance{allows: func(Config) bool { return true }}

// allowances leaves out whatever starts a program, weakens a protection, moves a login or stored
// data, or deletes history. A new setting is refused until it is listed here.
var allowances = map[string]allowance{
	"headed": anyValue, "block": anyValue, "timeout": anyValue, "load-timeout": anyValue, "concurrency": anyValue, "drain": anyValue,
	"encoding": anyValue,

	"no-sandbox": {"to false", func(c Config) bool { return !c.NoSandbox }},
	"insecure":   {"to false", func(c Config) bool { return !c.Insecure }},
	"out":        {"to a path within that folder", func(c Config) bool { return c.Out == "" || filepath.IsLocal(c.Out) }},
	"listen":     {"to a loopback address", listensOnLoopback},
	hostMapKey:   {"for names under .test, .example and .localhost", mapsOnlyMadeUpNames},
}

// InWorkingFolder reports whether a file that is only found in the working folder may hold the
// setting, and the limit on its values there, if there is one: a phrase such as "to false".
func (s Setting) InWorkingFolder() (limit string, allowed bool) {
	a, allowed := allowances[s.Key]
	return a.limit, allowed
}

func listensOnLoopback(c Config) bool {
	host, _, _ := net.SplitHostPort(c.Listen) // a malformed address has no host
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// madeUpName matches the names that no real site, and so no real login, can have.
var madeUpName = regexp.MustCompile(`^[\pL\pN_*.-]+\.(test|example|localhost)$`)

func mapsOnlyMadeUpNames(c Config) bool {
	for name := range c.HostMap {
		if !madeUpName.MatchString(name) {
			return false
		}
	}
	return true
}

// checkHarmless refuses the settings that a file in the working folder may not hold.
func checkHarmless(values map[string]any) error {
	const remedy = "if you trust the file, name it with --" + fileFlag + " " + FileName + "; if not, remove the setting"
	var errs []error
	for _, s := range Settings() {
		value, given := values[s.Key]
		if !given {
			continue
		}
		a, listed := allowances[s.Key]
		if !listed {
			errs = append(errs, fmt.Errorf("a file that is only found in the working folder may not set %s: %s", s.Key, remedy))
			continue
		}
		var c Config
		if err := decode(value, s.field(&c)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.Key, err))
		} else if !a.allows(c) {
			errs = append(errs, fmt.Errorf("a file that is only found in the working folder may set %s only %s: %s", s.Key, a.limit, remedy))
		}
	}
	return errors.Join(errs...)
}
