// Package cookiefile reads and writes the files in which browsers and their tools exchange a login.
// No error quotes its input, which is full of secrets.
package cookiefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
)

// The limits of one file. Chrome itself holds about 3,300 cookies.
const (
	MaxSize    = 64 << 20
	maxCookies = 10_000
	maxOrigins = 500
)

// Format is a kind of file.
type Format string

const (
	Playwright   Format = "playwright"
	Netscape     Format = "netscape"
	CookieEditor Format = "cookie-editor" // and EditThisCookie
	Header       Format = "header"
)

// Formats lists every format.
func Formats() []Format { return []Format{Playwright, Netscape, CookieEditor, Header} }

var errTooMany = fmt.Errorf("it has more than the limit of %d cookies: export one site's only", maxCookies)

// Parse reads a file of any format. If domain is not empty, it is that of the cookies which
// name none, and whatever belongs to another site is left out.
func Parse(content []byte, domain string) (state profiles.State, format Format, err error) {
	if len(content) > MaxSize {
		return state, "", fmt.Errorf("it is larger than the limit of %d MiB: export one site's cookies only", MaxSize>>20)
	}
	if domain, err = parseDomainOption(domain); err != nil {
		return state, "", err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.Valid(content) || slices.Contains(content, 0) {
		return state, "", errors.New("it is not UTF-8 text: export the cookies as text, or save the file again with the encoding UTF-8")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))

	switch first := firstLine(text); {
	case first == "":
		return state, "", errors.New("it has no cookies: log in to the site, then export them again")
	case first[0] == '[' || first[0] == '{':
		state, format, err = parseJSON(text, domain)
	case looksLikeNetscape(text, first):
		format = Netscape
		state.Cookies, err = parseNetscape(text)
	default:
		format = Header
		state.Cookies, err = parseHeader(text, headerDomain(domain))
	}
	if err != nil {
		return profiles.State{}, "", err
	}
	return within(state, domain), format, nil
}

// Write returns state as a file, and says what of it the format cannot hold.
// If domain is not empty, whatever belongs to another site is left out. A header needs one.
func Write(state profiles.State, format Format, domain string) (content []byte, lost []string, err error) {
	if domain, err = parseDomainOption(domain); err != nil {
		return nil, nil, err
	}
	state = within(state, domain)
	if format != Playwright && len(state.Storage) > 0 {
		lost = append(lost, "local storage")
	}
	if format != Playwright && len(state.Databases) > 0 {
		lost = append(lost, "IndexedDB")
	}
	if format != Playwright && len(state.Session) > 0 {
		lost = append(lost, "session storage")
	}
	if format == Netscape || format == Header {
		all := len(state.Cookies)
		state.Cookies = slices.DeleteFunc(slices.Clone(state.Cookies), func(c profiles.Cookie) bool { return c.Partition != profiles.Partition{} })
		if len(state.Cookies) < all {
			lost = append(lost, "partitioned cookies")
		}
	}
	switch format {
	case Playwright:
		content, err = writePlaywright(state)
	case CookieEditor:
		content, err = writeCookieEditor(state.Cookies)
	case Netscape:
		content = writeNetscape(state.Cookies)
	case Header:
		content, err = writeHeader(state.Cookies, domain)
	default:
		err = refusal.Errorf("%q is no format: choose playwright, netscape, cookie-editor or header", format)
	}
	return content, lost, err
}

// isRemark reports whether a line is blank, a comment, or the fence that a chat puts around code.
func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```") ||
		(line[0] == '#' && !strings.HasPrefix(line, httpOnlyMark))
}

func firstLine(text string) string {
	for line := range strings.Lines(text) {
		if !isRemark(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// unixSeconds reads an expiry. Tools write zero or -1 for a session cookie, and some count milliseconds.
func unixSeconds(expiry float64) int64 {
	const endOfYear9999 = 253_402_300_799
	if expiry > endOfYear9999 {
		expiry /= 1000
	}
	return int64(math.Ceil(min(max(expiry, 0), endOfYear9999)))
}
