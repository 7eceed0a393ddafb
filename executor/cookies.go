package executor

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/profiles"
)

// jar is an identity's cookies, which live in the browser.
type jar struct{ id *identity }

func (j jar) Cookies() ([]profiles.Cookie, error) {
	held, err := ask(j.id.browser, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: j.id.pages})
	cookies := make([]profiles.Cookie, 0, len(held.Cookies))
	for _, c := range held.Cookies {
		if c.PartitionKeyOpaque {
			continue // it dies with the frame that set it
		}
		if c.Value == "" && c.Size > int64(len(c.Name)) {
			continue // not UTF-8, which DevTools gives as empty
		}
		cookie := profiles.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: string(c.SameSite),
		}
		if !c.Session {
			cookie.Expires = int64(c.Expires)
		}
		if key := c.PartitionKey; key != nil {
			cookie.Partition = profiles.Partition{TopLevelSite: key.TopLevelSite, CrossSite: key.HasCrossSiteAncestor}
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

// SetCookies skips what the browser refuses. An expired cookie removes the one in its slot.
func (j jar) SetCookies(cookies []profiles.Cookie) error {
	b := j.id.browser
	// One command each, since one bad cookie fails a whole list.
	pending := make([]*devtools.Pending[cdp.Empty], len(cookies))
	for i, cookie := range cookies {
		pending[i] = devtools.Send(b.conn.Root(), storage.SetCookies, storage.SetCookiesParams{
			BrowserContextID: j.id.pages, Cookies: []*network.CookieParam{cookieParam(cookie)},
		})
	}
	for _, p := range pending {
		err := b.withinTimeout(func(ctx context.Context) error {
			_, err := p.Wait(ctx)
			return err
		})
		if err != nil && !isRefusal(err) {
			return err
		}
	}
	return nil
}

func cookieParam(c profiles.Cookie) *network.CookieParam {
	param := &network.CookieParam{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: cdp.TimeSinceEpoch(c.Expires),
		HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: network.CookieSameSite(c.SameSite),
	}
	if strings.Contains(c.Domain, ":") && !strings.HasPrefix(c.Domain, "[") {
		param.Domain = "[" + c.Domain + "]"
	}
	if c.Partition != (profiles.Partition{}) {
		param.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.Partition.TopLevelSite, HasCrossSiteAncestor: c.Partition.CrossSite}
	}
	return param
}

// isRefusal reports whether the browser answered a command, with an error.
func isRefusal(err error) bool {
	var refusal *cdproto.Error
	return errors.As(err, &refusal)
}
