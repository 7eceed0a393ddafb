package cookiefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/profiles"
)

// jsonCookie has the fields of the extensions' files and of Playwright's.
type jsonCookie struct {
	Name     *string `json:"name"`
	Value    *string `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey is an object from an extension, and a string from Playwright.
	PartitionKey any `json:"partitionKey,omitempty"`

	HostOnly       *bool   `json:"hostOnly,omitempty"`
	Session        *bool   `json:"session,omitempty"`
	ExpirationDate float64 `json:"expirationDate,omitempty"`

	Expires   float64 `json:"expires,omitempty"`
	CrossSite *bool   `json:"_crHasCrossSiteAncestor,omitempty"`
	// Expiry is Selenium's word.
	Expiry float64 `json:"expiry,omitempty"`
}

type storageState[Cookie any] struct {
	Cookies []Cookie     `json:"cookies"`
	Origins []jsonOrigin `json:"origins"`
}

func parseJSON(text, domain string) (state profiles.State, format Format, err error) {
	var content []byte
	for line := range strings.Lines(text) {
		if isRemark(line) { // EditThisCookie begins with a comment
			line = "\n"
		}
		content = append(content, line...)
	}
	var file storageState[json.RawMessage]
	if firstLine(text)[0] == '[' {
		format, err = CookieEditor, decode(content, &file.Cookies)
	} else {
		format, err = Playwright, decode(content, &file)
	}
	switch {
	case err != nil:
		return state, "", err
	case file.Cookies == nil && file.Origins == nil:
		return state, "", errors.New(`this JSON is neither a list of cookies nor an object with "cookies": export again as JSON, without encryption`)
	case len(file.Cookies) > maxCookies:
		return state, "", errTooMany
	}
	for i, raw := range file.Cookies {
		cookie, err := parseJSONCookie(raw, domain)
		if err != nil {
			return state, "", fmt.Errorf("cookie %d: %w", i+1, err)
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	err = parseOrigins(file.Origins, &state)
	return state, format, err
}

// decode words its own errors, since those of encoding/json quote their input.
func decode(content []byte, into any) error {
	err := json.Unmarshal(content, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := strings.Count(string(content[:max(syntax.Offset-1, 0)]), "\n") + 1
		return fmt.Errorf("the JSON is cut short or broken at line %d: export it again, and copy all of it unchanged", line)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		kind := map[string]string{"string": "text in double quotes", "bool": "true or false", "float64": "a number", "slice": "a list"}
		return fmt.Errorf("%q must be %s", mismatch.Field, cmp.Or(kind[mismatch.Type.Kind().String()], "an object"))
	}
	if err != nil {
		return errors.New(`it must be an object with "name", "value" and "domain"`)
	}
	return nil
}

func parseJSONCookie(raw []byte, domain string) (c profiles.Cookie, _ error) {
	var j jsonCookie
	if err := decode(raw, &j); err != nil {
		return c, err
	}
	if j.Name == nil || j.Value == nil {
		return c, errors.New(`it needs a "name" and a "value"`)
	}
	c = profiles.Cookie{Name: *j.Name, Value: *j.Value, Path: cmp.Or(j.Path, "/"), HTTPOnly: j.HTTPOnly, Secure: j.Secure}
	if domain = cmp.Or(j.Domain, domain); domain == "" {
		return c, refusal.Settingf("domain", `it has no "domain": give the domain that it is for`)
	}
	subdomains := strings.HasPrefix(domain, ".")
	if j.HostOnly != nil {
		subdomains = !*j.HostOnly
	}
	var ok bool
	if c.Domain, ok = cookieDomain(domain, subdomains); !ok {
		return c, errors.New(`its "domain" is no host`)
	}
	sameSites := map[string]string{"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}
	if c.SameSite, ok = sameSites[strings.ToLower(j.SameSite)]; !ok {
		return c, errors.New(`its "sameSite" must be strict, lax, no_restriction, unspecified or null`)
	}
	if j.Session == nil || !*j.Session {
		c.Expires = unixSeconds(cmp.Or(j.ExpirationDate, j.Expires, j.Expiry))
	}
	c.Partition = j.partition()
	return c, nil
}

func (j jsonCookie) partition() (p profiles.Partition) {
	switch key := j.PartitionKey.(type) {
	case string:
		p = profiles.Partition{TopLevelSite: key, CrossSite: j.CrossSite == nil || *j.CrossSite}
	case map[string]any:
		if site, ok := key["topLevelSite"].(string); ok {
			p = profiles.Partition{TopLevelSite: site, CrossSite: key["hasCrossSiteAncestor"] != false}
		}
	}
	p.CrossSite = p.CrossSite && p.TopLevelSite != ""
	return p
}

func newJSONCookie(c profiles.Cookie) jsonCookie {
	return jsonCookie{Name: &c.Name, Value: &c.Value, Domain: c.Domain, Path: c.Path, HTTPOnly: c.HTTPOnly, Secure: c.Secure}
}

func writePlaywright(state profiles.State) ([]byte, error) {
	file := storageState[jsonCookie]{Cookies: []jsonCookie{}, Origins: writeOrigins(state)}
	for _, c := range state.Cookies {
		j := newJSONCookie(c)
		// Playwright has no word for an unspecified SameSite, which Chrome treats as Lax.
		j.Expires, j.SameSite = float64(cmp.Or(c.Expires, -1)), cmp.Or(c.SameSite, "Lax")
		if c.Partition.TopLevelSite != "" {
			j.PartitionKey, j.CrossSite = c.Partition.TopLevelSite, &c.Partition.CrossSite
		}
		file.Cookies = append(file.Cookies, j)
	}
	return plainjson.Document(file)
}

func writeCookieEditor(cookies []profiles.Cookie) ([]byte, error) {
	sameSites := map[string]string{"": "unspecified", "Strict": "strict", "Lax": "lax", "None": "no_restriction"}
	list := []jsonCookie{}
	for _, c := range cookies {
		j := newJSONCookie(c)
		j.HostOnly, j.Session = new(!strings.HasPrefix(c.Domain, ".")), new(c.Expires == 0)
		j.ExpirationDate, j.SameSite = float64(c.Expires), sameSites[c.SameSite]
		if c.Partition.TopLevelSite != "" {
			j.PartitionKey = map[string]any{"topLevelSite": c.Partition.TopLevelSite, "hasCrossSiteAncestor": c.Partition.CrossSite}
		}
		list = append(list, j)
	}
	return plainjson.Document(list)
}
