// Package jsregexp compiles JavaScript's regular expressions, with a time limit on each match.
package jsregexp

import (
	"time"

	"github.com/dlclark/regexp2/v2"
)

// matchTimeout stops a pattern that backtracks without end.
const matchTimeout = time.Second

// Compile reads pattern as JavaScript does with the u flag or, if only that makes it valid,
// without: authors write escapes such as \_ that the flag forbids.
func Compile(pattern string, options regexp2.RegexOptions) (*regexp2.Regexp, error) {
	re, err := regexp2.Compile(pattern, options|regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		if re, err = regexp2.Compile(pattern, options|regexp2.ECMAScript); err != nil {
			return nil, err
		}
	}
	re.MatchTimeout = matchTimeout
	return re, nil
}
