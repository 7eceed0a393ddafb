package har

import (
	"cmp"
	"encoding/json"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

// Secrets are what is known to be secret, apart from what the traffic shows.
type Secrets struct {
	// Values are masked for good, and Fields are the names under which they stand.
	Values, Fields []string
	// Named values are masked in replies as ***NAME***, and a replay puts its own in their place.
	Named map[string]string
	// Cookies are the values that the browser has afterwards. Chrome hides a reply's Set-Cookie, and so
	// the traffic shows a renewed cookie only if a later request sends it.
	Cookies []string
}

// maxLearnt bounds the search: each credential costs a pass over every body.
const maxLearnt = 500

type masker struct {
	known    []string
	fields   []string
	named    *strings.Replacer
	redactor *redact.Redactor
}

func newMasker(secrets Secrets, traffic []*exchange) *masker {
	m := &masker{known: slices.AppendSeq(slices.Clone(secrets.Values), maps.Values(secrets.Named)), fields: secrets.Fields}
	m.redactor = redact.New(slices.Concat(m.known, m.learn(traffic, secrets.Cookies))...).WithFields(m.fields...)

	longestFirst := func(a, b string) int { return cmp.Or(len(secrets.Named[b])-len(secrets.Named[a]), cmp.Compare(a, b)) }
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(secrets.Named), longestFirst) {
		if value := secrets.Named[name]; m.redactor.Text(value) != value {
			pairs = append(pairs, value, placeholder(name))
		}
	}
	m.named = strings.NewReplacer(pairs...)
	return m
}

func placeholder(name string) string { return redact.Mask + name + redact.Mask }

// learn lists the credentials that the traffic shows, so that they are masked wherever else they turn up.
func (m *masker) learn(traffic []*exchange, cookies []string) []string {
	var certain, likely []string
	note := func(name, value string) bool {
		if m.isCredential(name, value) {
			likely = append(likely, value)
		}
		return false
	}
	for _, e := range traffic {
		certain = append(certain, headerCredentials(e.request.Header, traffic[0].request.URL)...)
		_, query, _ := strings.Cut(e.request.URL, "?")
		editForm(query, note)
		editFields(e.request, note)
		if e.response != nil {
			certain = append(certain, headerCredentials(e.response.Header, traffic[0].request.URL)...)
			if json.Valid(e.response.Body) {
				editJSON(string(e.response.Body), note)
			}
		}
	}
	if len(traffic) > 0 {
		for _, cookie := range cookies {
			likely = append(likely, cookieCredentials(cookie, traffic[0].request.URL)...)
		}
	}
	var learnt []string
	for _, value := range slices.Concat(certain, likely) {
		if len(learnt) < maxLearnt && !slices.Contains(learnt, value) {
			learnt = append(learnt, value)
		}
	}
	return learnt
}

// cookieCredentials leaves out a cookie that only repeats the entry URL, such as the last product seen.
func cookieCredentials(cookie, entryURL string) []string {
	if cookie = strings.Trim(cookie, `"`); !looksRandom(unescape(cookie)) || strings.Contains(entryURL, cookie) {
		return nil
	}
	return []string{cookie, unescape(cookie)}
}

func headerCredentials(header http.Header, entryURL string) (found []string) {
	for name, values := range header {
		for _, value := range values {
			switch {
			case isCookieHeader(name):
				editCookies(name, value, func(cookie string) { found = append(found, cookieCredentials(cookie, entryURL)...) })
			case isAuthorization(name):
				found = append(found, value[strings.IndexByte(value, ' ')+1:]) // without its scheme
			case redact.IsSecretName(name) && looksRandom(value):
				found = append(found, value)
			}
		}
	}
	return found
}

func isCookieHeader(name string) bool {
	return strings.EqualFold(name, "Cookie") || strings.EqualFold(name, "Set-Cookie")
}

func isAuthorization(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "authorization")
}

// editCookies masks the values in a Cookie or Set-Cookie header, and shows each to visit.
func editCookies(header, value string, visit func(string)) string {
	parts := strings.Split(value, ";")
	for i, part := range parts {
		if i > 0 && strings.EqualFold(header, "Set-Cookie") {
			break // the rest are attributes
		}
		start := strings.IndexByte(part, '=') + 1
		if cookie := strings.TrimSpace(part[start:]); cookie != "" {
			visit(cookie)
			parts[i] = part[:start] + redact.Mask
		}
	}
	return strings.Join(parts, ";")
}

// looksRandom tells a token from a setting such as "zh-CN" or "created_at", whose masking would damage pages.
func looksRandom(value string) bool {
	if len(value) < 8 || strings.ContainsFunc(value, unicode.IsSpace) || strings.HasPrefix(value, "/") || strings.Contains(value, "://") {
		return false
	}
	mixed := strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	return mixed || len(value) >= 12 && !strings.Contains(value, "_")
}

// isCredential judges a field of a query, a form or JSON.
func (m *masker) isCredential(name, value string) bool {
	if value == "" || !redact.IsSecretName(name) && !slices.Contains(m.fields, name) {
		return false
	}
	return looksRandom(value) || slices.Contains(m.known, value) || strings.HasSuffix(strings.ToLower(name), "password") && !strings.Contains(value, " ") && !strings.EqualFold(name, value)
}

var jsonField = regexp.MustCompile(`"([\w.-]+)"\s*:\s*("(?:[^"\\]|\\.)*")`)

// editJSON is [editForm] for the string fields of JSON.
func editJSON(text string, hide func(name, value string) bool) string {
	return jsonField.ReplaceAllStringFunc(text, func(field string) string {
		parts := jsonField.FindStringSubmatch(field)
		var value string
		if json.Unmarshal([]byte(parts[2]), &value) != nil || !hide(parts[1], value) {
			return field
		}
		return strings.TrimSuffix(field, parts[2]) + `"` + redact.Mask + `"`
	})
}

var multipartField = regexp.MustCompile(`; name="([^"]+)"\r\n\r\n([^\r]*)`)

// editFields is [editForm] for a request's body.
func editFields(r executor.Request, hide func(name, value string) bool) string {
	body := string(r.Body)
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case json.Valid(r.Body):
		return editJSON(body, hide)
	case kind == "multipart/form-data":
		return multipartField.ReplaceAllStringFunc(body, func(field string) string {
			if parts := multipartField.FindStringSubmatch(field); hide(parts[1], parts[2]) {
				return strings.TrimSuffix(field, parts[2]) + redact.Mask
			}
			return field
		})
	default:
		return editForm(body, hide)
	}
}

func (m *masker) url(address string) string {
	if path, query, ok := strings.Cut(address, "?"); ok {
		address = path + "?" + editForm(query, m.isCredential)
	}
	return m.redactor.Text(address)
}

func (m *masker) header(header http.Header) http.Header {
	masked := http.Header{}
	for name, values := range header {
		for _, value := range values {
			switch {
			case isCookieHeader(name):
				value = editCookies(name, value, func(string) {})
			case isAuthorization(name) || redact.IsSecretName(name):
				value = redact.Mask
			}
			masked.Add(name, m.url(m.named.Replace(value))) // Location and Referer are addresses
		}
	}
	return masked
}

func (m *masker) requestBody(r executor.Request) string { return m.text(editFields(r, m.isCredential)) }

func (m *masker) responseBody(body string) string {
	if json.Valid([]byte(body)) {
		body = editJSON(body, func(name, value string) bool { return m.isCredential(name, value) && m.named.Replace(value) == value })
	}
	return m.text(m.named.Replace(body))
}

// text keeps JSON valid.
func (m *masker) text(body string) string {
	if json.Valid([]byte(body)) {
		return string(m.redactor.JSON([]byte(body)))
	}
	return m.redactor.Text(body)
}
