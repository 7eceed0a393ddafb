package cookiefile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
)

var (
	// headerLine finds the header among others. DevTools copies a name and its value as two lines.
	headerLine = regexp.MustCompile(`(?im)^[ \t>]*cookie[ \t]*(?:[:：]\s*|\n)(.+(?:;[ \t]*\n.+)*)`)
	// curlOption finds it in what "Copy as cURL (bash)" gives.
	curlOption = regexp.MustCompile(`\s(?:(?:-b|--cookie) '|(?:-H|--header) '(?i:cookie): ?)([^']*)'`)
	setCookie  = regexp.MustCompile(`(?im)^\s*set-cookie\b|;\s*(?:httponly\s*(?:;|$)|path=/|samesite=(?:lax|strict|none))`)
	cookieName = regexp.MustCompile(`^[^\s"'<>,]+$`)
)

func parseHeader(text, domain string) (cookies []profiles.Cookie, _ error) {
	text, err := headerValue(text)
	if err != nil {
		return nil, err
	}
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, value, ok := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		switch ok = ok && cookieName.MatchString(name); {
		case !ok && len(cookies) == 0:
			return nil, errors.New("it is none of cookies.txt, Cookie-Editor's JSON, Playwright's storageState and a Cookie header (NAME=VALUE; NAME=VALUE)")
		case !ok:
			return nil, fmt.Errorf("part %d of the Cookie header is not NAME=VALUE: copy the header again, whole and on one line", len(cookies)+1)
		case len(cookies) == maxCookies:
			return nil, errTooMany
		}
		cookies = append(cookies, headerCookie(name, strings.TrimSpace(value), domain))
	}
	if domain == "" {
		return nil, refusal.Settingf("domain", "a Cookie header does not say which site it is for: give the domain, such as www.shop.example")
	}
	return cookies, nil
}

// headerValue takes the pairs out of whatever was copied with them.
func headerValue(text string) (string, error) {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if !isRemark(line) {
			lines = append(lines, line)
		}
	}
	text = unquote(strings.Join(lines, "\n"))
	if strings.HasPrefix(text, "curl") && strings.Contains(text, "://") {
		option := curlOption.FindStringSubmatch(text)
		if option == nil {
			return "", errors.New(`this curl command has no cookies that can be read: choose "Copy as cURL (bash)", or copy the Cookie header alone`)
		}
		text = option[1]
	} else if found := headerLine.FindAllStringSubmatch(text, maxCookies+1); found != nil {
		lines = nil
		for _, line := range found { // HTTP/2 may send a line for each cookie
			lines = append(lines, unquote(line[1]))
		}
		text = strings.Join(lines, ";")
	}
	switch {
	case setCookie.MatchString(text):
		return "", errors.New("this is a reply's Set-Cookie header: copy the Cookie header of a request")
	case strings.Contains(text, "…"):
		return "", errors.New("the header was cut short at a …: copy it from the raw view of the request's headers")
	case strings.ContainsAny(text, "；＝“”‘’"):
		return "", errors.New("the header has full-width punctuation or curly quotes: type ; and = in ASCII, with no quotes around it")
	}
	return text, nil
}

// unquote removes the quotes in which a console or the Windows echo prints a string.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

// headerCookie gives a cookie what its name's prefix demands. A header says nothing more.
func headerCookie(name, value, domain string) profiles.Cookie {
	c := profiles.Cookie{Name: name, Value: value, Domain: domain, Path: "/"}
	for _, prefix := range []string{"__secure-", "__host-", "__http-"} {
		c.Secure = c.Secure || strings.HasPrefix(strings.ToLower(name), prefix)
	}
	if strings.HasPrefix(strings.ToLower(name), "__host-") {
		c.Domain = strings.TrimPrefix(domain, ".")
	}
	c.HTTPOnly = strings.HasPrefix(name, "__Http-") || strings.HasPrefix(name, "__Host-Http-")
	return c
}

func writeHeader(cookies []profiles.Cookie, domain string) ([]byte, error) {
	if domain == "" {
		return nil, refusal.Settingf("domain", "a Cookie header is for one host: give the domain, such as www.shop.example")
	}
	var pairs []string
	for _, c := range cookies {
		if isSentTo(c, strings.TrimPrefix(domain, ".")) {
			pairs = append(pairs, strings.TrimPrefix(c.Name+"="+c.Value, "="))
		}
	}
	return []byte(strings.Join(pairs, "; ") + "\n"), nil
}
