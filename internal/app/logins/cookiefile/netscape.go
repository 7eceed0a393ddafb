package cookiefile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/profiles"
)

const httpOnlyMark = "#HttpOnly_"

var (
	netscapeStart = regexp.MustCompile(`(?im)^\s*\S+[ \t]+(true|false)[ \t]+/`)
	// spaces is what a chat or a web page makes of tabs.
	spaces = regexp.MustCompile(`[ \x{a0}]+`)
)

func looksLikeNetscape(text, first string) bool {
	return strings.Count(first, "\t") > 1 || netscapeStart.MatchString(spaces.ReplaceAllString(text[:min(len(text), 1<<16)], " "))
}

func parseNetscape(text string) (cookies []profiles.Cookie, _ error) {
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		if number++; isRemark(line) {
			continue
		}
		cookie, err := parseNetscapeLine(strings.TrimSpace(line))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w. A line of cookies.txt is domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, with a tab between each", number, err)
		}
		if cookies = append(cookies, cookie); len(cookies) > maxCookies {
			return nil, errTooMany
		}
	}
	return cookies, nil
}

func parseNetscapeLine(line string) (c profiles.Cookie, err error) {
	line, c.HTTPOnly = strings.CutPrefix(line, httpOnlyMark)
	fields := strings.SplitN(line, "\t", 8)
	if len(fields) == 1 {
		fields = spaces.Split(line, 7)
	}
	switch len(fields) {
	case 6: // an empty value
		fields = append(fields, "")
	case 7:
	case 8:
		return c, errors.New("it has too many fields")
	default:
		return c, errors.New("it has too few fields")
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	subdomains, subdomainsErr := strconv.ParseBool(fields[1])
	if c.Secure, err = strconv.ParseBool(fields[3]); err != nil || subdomainsErr != nil {
		return c, errors.New("its second or fourth field is neither TRUE nor FALSE")
	}
	expiry, err := strconv.ParseFloat(cmp.Or(fields[4], "0"), 64)
	if err != nil || math.IsNaN(expiry) {
		return c, errors.New("its expiry is no number of seconds")
	}
	var ok bool
	if c.Domain, ok = cookieDomain(fields[0], subdomains || strings.HasPrefix(fields[0], ".")); !ok {
		return c, errors.New("its domain is no host")
	}
	c.Path, c.Expires, c.Name, c.Value = cmp.Or(fields[2], "/"), unixSeconds(expiry), fields[5], fields[6]
	return c, nil
}

func writeNetscape(cookies []profiles.Cookie) []byte {
	flag := map[bool]string{true: "TRUE", false: "FALSE"}
	content := []byte("# Netscape HTTP Cookie File\n")
	for _, c := range cookies {
		if c.HTTPOnly {
			content = append(content, httpOnlyMark...)
		}
		content = fmt.Appendf(content, "%s\t%s\t%s\t%s\t%d\t%s\t%s\n",
			c.Domain, flag[strings.HasPrefix(c.Domain, ".")], c.Path, flag[c.Secure], c.Expires, c.Name, c.Value)
	}
	return content
}
