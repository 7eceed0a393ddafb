package authoring

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// AddressPart is a part of an address that may differ from one detail page to the next.
type AddressPart struct {
	// Text is the part without its escapes, as a sheet would have it.
	Text string `json:"text"`
	// Field is a name for the input field that takes its place.
	Field string `json:"field"`

	start, end int
}

var (
	// addressPart is a segment of a path, or a query's value with its key. A fragment may have both too.
	addressPart   = regexp.MustCompile(`[?&#]([^/?&#=]*)=([^&#]+)|/([^/?#]+)`)
	pageExtension = regexp.MustCompile(`(?i)\.(s?html?|php|aspx?|jsp|do|action)$`)
	fieldName     = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	idName        = regexp.MustCompile(`(?i)(id|no|sn|sku|number|code)$`)
)

// AddressParts lists the parts of an address after its host. The likeliest to name the page's one thing is first.
func AddressParts(address string) []AddressPart {
	u, err := ParseAddress(address)
	if err != nil {
		return nil
	}
	href, origin := u.Href(false), len(u.Scheme()+"://"+u.Host())
	var parts []AddressPart
	for _, m := range addressPart.FindAllStringSubmatchIndex(href[origin:], -1) {
		part, unescape := AddressPart{Field: "id", start: origin + m[6], end: origin + m[7]}, url.PathUnescape
		if m[2] >= 0 {
			part.start, part.end, unescape = origin+m[4], origin+m[5], url.QueryUnescape
			if part.Field = href[origin+m[2] : origin+m[3]]; !fieldName.MatchString(part.Field) {
				part.Field = "value"
			}
		} else {
			part.end -= len(pageExtension.FindString(href[part.start:part.end]))
		}
		// A field's value is sent as UTF-8, so it cannot stand for a part in another encoding.
		if part.Text, err = unescape(href[part.start:part.end]); err == nil && part.Text != "" && utf8.ValidString(part.Text) {
			parts = append(parts, part)
		}
	}
	slices.Reverse(parts)
	slices.SortStableFunc(parts, func(a, b AddressPart) int { return cmp.Compare(b.likelihood(), a.likelihood()) })
	return parts
}

func (p AddressPart) likelihood() int {
	score := 0
	if strings.ContainsAny(p.Text, "0123456789") {
		score += 2
	}
	if idName.MatchString(p.Field) {
		score++
	}
	return score
}

// part is nil for a script that always reads the same page.
func (p ValuesPlan) part() (*AddressPart, error) {
	switch parts := AddressParts(p.URL); {
	case p.Part == 0:
		return nil, nil //nolint:nilnil // no part is no error
	case p.Part < 0 || p.Part > len(parts):
		return nil, refusal.New("the address has no such part: choose another")
	case !fieldName.MatchString(p.Field):
		return nil, refusal.Errorf("%q cannot name an input field: use letters, digits and _, and begin with a letter", p.Field)
	default:
		return &parts[p.Part-1], nil
	}
}
