package script

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/script/internal/jsontree"
	"github.com/feedwright/feedwright/script/internal/urlpattern"
)

var (
	placeholder = regexp.MustCompile(`\{input\.([^{}/?#]+)\}`)
	// nearMiss finds what was meant as a placeholder, but not JSON in a query.
	nearMiss = regexp.MustCompile(`\{\s*[\pL_][\pL\pN_.]*\s*\}`)
	// asComponent turns url.QueryEscape's output into encodeURIComponent's.
	asComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
)

func (p *parser) checkEntryURL(line int) {
	template := p.EntryURL
	if p.Mode == ModeOffscreen {
		return
	}
	for _, m := range placeholder.FindAllStringSubmatch(template, -1) {
		switch declared := slices.ContainsFunc(p.Tools, func(t *Tool) bool { return t.input.Root().Declares(m[1]) }); {
		case declared:
		case strings.Contains(m[1], "."):
			p.failf(line, "the entry URL cannot use %s: a placeholder takes a top-level field only, as in {input.productId}", m[0])
		case len(p.Tools) > 0:
			p.warnf(line, "the entry URL uses %s, which no tool declares: check its spelling, or add it to inputSchema", m[0])
		}
	}
	sample := placeholder.ReplaceAllString(template, "1")
	if miss := nearMiss.FindString(sample); miss != "" {
		p.warnf(line, "%s in the entry URL is not replaced: write a placeholder as {input.FIELD}", miss)
	}
	if isOnePlaceholder(template) {
		return
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(template), "://"); scheme != "http" && scheme != "https" {
		p.failf(line, "the entry URL is not a whole address: start it with https:// or http://, or make it one placeholder alone")
	} else if sample == template && !p.Covers(template) {
		p.warnf(line, "the script may not run at its own entry URL: fix the address, or add a @match that covers it")
	}
}

func isOnePlaceholder(template string) bool {
	return template != "" && placeholder.FindString(template) == template
}

// entryURL returns the page to open: the chosen one, else the template's, else the home page.
func (c *Call) entryURL(input *jsontree.Value, chosen string) (address string, err error) {
	s := c.Script
	if s.Mode == ModeOffscreen {
		if chosen != "" {
			return "", settingErrorf(CodeInvalidInput, "url", "the script runs offscreen and opens no page: give it no address")
		}
		return "", nil
	}
	if address = chosen; address == "" {
		if address, err = expand(s.EntryURL, input); err != nil {
			return "", err
		}
	}
	if address == "" {
		if address = s.home; address == "" {
			return "", settingErrorf(CodeInvalidInput, "url", "the script's patterns name no one site to open: give the address of the page, or add @%s", keyEntryURL)
		}
	}

	u, err := urlpattern.ParseURL(address)
	if err == nil && s.scope.covers(u) {
		return u.Href, nil
	}
	shown := redact.New(c.Secrets()...).Text(address)
	switch {
	case errors.Is(err, urlpattern.ErrMalformed):
		return "", errorf(CodeInvalidInput, "the entry URL %.200q is not a valid address: give a whole one, such as https://shop.example/", shown)
	case err == nil && anyCovers(s.scope.excludes, u):
		return "", errorf(CodeOutOfScope, "the entry URL %.500s is excluded by the script: open another page, or change its @exclude", shown)
	default:
		return "", errorf(CodeOutOfScope, "the entry URL %.500s is not among the script's pages: open one that is, or add a @match for it", shown)
	}
}

// expand fills in the template's placeholders. It returns "" if a field is missing.
func expand(template string, input *jsontree.Value) (string, error) {
	for _, m := range placeholder.FindAllStringSubmatch(template, -1) {
		switch value := input.Get(m[1]); {
		case value.Kind() == jsontree.Array, value.Kind() == jsontree.Object:
			return "", invalidField(m[1], "type", "is part of the entry URL, so it must be a string, a number, or true or false")
		case value.Kind() == jsontree.Null, value.Text() == "":
			return "", nil
		case m[0] == template:
			return value.Text(), nil
		}
	}
	fill := func(text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(found string) string {
			return asComponent.Replace(url.QueryEscape(input.Get(placeholder.FindStringSubmatch(found)[1]).Text()))
		})
	}
	// No escape stops a browser from resolving a segment of dots.
	path := template[:strings.IndexAny(template+"?", "?#")]
	for segment := range strings.SplitSeq(path, "/") {
		if m := placeholder.FindStringSubmatch(segment); m != nil {
			if filled, _ := url.PathUnescape(fill(segment)); filled == "." || filled == ".." {
				return "", invalidField(m[1], "pattern", "cannot be . or .., which would lead the entry URL to another page: give another value")
			}
		}
	}
	return fill(template), nil
}

// home returns the page that the first pattern with a concrete host implies, or "".
func (s scope) home() string {
	for _, pattern := range slices.Concat(s.matches, s.includes) {
		if u, ok := pattern.Home(); ok {
			return u.Href
		}
	}
	return ""
}
