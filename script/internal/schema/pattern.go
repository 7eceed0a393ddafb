package schema

import (
	"sync/atomic"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/feedwright/feedwright/script/internal/jsregexp"
)

// A pattern is an ECMAScript regular expression, as the validator wants it.
type pattern struct {
	re       *regexp2.Regexp
	timedOut atomic.Bool // in describes
}

func compilePattern(text string) (jsonschema.Regexp, error) {
	re, err := jsregexp.Compile(text, regexp2.None)
	if err != nil {
		return nil, err
	}
	return &pattern{re: re}, nil
}

func (p *pattern) String() string { return p.re.String() }

// MatchString panics with its receiver on a time-out, for validate to recover. The validator has
// no other way to stop, and a plain false would pass under "not" and be waited for again and again.
func (p *pattern) MatchString(text string) bool {
	found, err := p.re.MatchString(text)
	if err != nil {
		panic(p)
	}
	return found
}

// describes matches a property's name outside validation, which is left to report a time-out.
// It waits for one only, since an input may have thousands of names.
func (p *pattern) describes(name string) bool {
	if p.timedOut.Load() {
		return false
	}
	found, err := p.re.MatchString(name)
	if err != nil {
		p.timedOut.Store(true)
	}
	return found
}
