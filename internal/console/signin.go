package console

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/sessions"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/kit/vault"
)

// signInSize limits what a stranger may post.
const signInSize = 16 << 10

// cookieName differs by port, since browsers share cookies among the servers of one host.
func (r *request) cookieName() string {
	return fmt.Sprintf("feedwright_%.4x", sha256.Sum256([]byte(r.Host)))
}

func (r *request) sessionSecret() string { return cookieValue(r.Request, r.cookieName()) }

func (r *request) setCookie(name, value string, lifetime time.Duration) {
	http.SetCookie(r.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // a link in a chat must arrive signed in; no link but the sign-in link changes anything
		Secure:   r.console.config.PublicURL == "https://"+r.Host || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

func cookieValue(r *http.Request, name string) string {
	if cookie, err := r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// signedIn lets only a session through to handle, and reads no one else's body.
func (c *Console) signedIn(handle handler) handler {
	return func(r *request) error {
		var found bool
		var err error
		if r.session, found, err = c.sessions.find(r.Context(), r.sessionSecret()); err != nil {
			return err
		}
		token, bears := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case found:
		case bears && vault.IsToken(c.config.Token, token): // the token opens every route; this session is the request's alone
			r.session = &session{life: c.sessions.life, end: func() {}}
		case r.Method == http.MethodGet && !r.inPage() && r.Header.Get("Upgrade") == "" && !bears:
			return r.goTo("/sign-in?next=" + url.QueryEscape(r.URL.RequestURI()))
		default:
			r.refuse(http.StatusUnauthorized, problem{Message: r.t("You are signed out."), SignedOut: true})
			return nil
		}
		if err := r.readForm(); err != nil {
			return err
		}
		return handle(r)
	}
}

type signInPage struct{ Next, Problem string }

func (c *Console) showSignIn(r *request) error {
	return r.render("sign-in", r.t("Sign in"), signInPage{Next: r.URL.Query().Get("next")})
}

func (c *Console) signIn(r *request) error {
	if err := r.ParseForm(); err != nil {
		return refusal.Mark(err)
	}
	right, wait := c.gate.try(r.text("token"), r.RemoteAddr, time.Now())
	if right {
		return c.beginSession(r, r.text("next"))
	}
	status, page := http.StatusUnauthorized, signInPage{r.text("next"), r.t("That is not the token.")}
	if seconds := int(wait.Seconds()) + 1; wait > 0 {
		r.w.Header().Set("Retry-After", strconv.Itoa(seconds))
		status, page.Problem = http.StatusTooManyRequests, r.t("Too many attempts. Try again in %d s.", seconds)
	}
	return r.write(status, "sign-in", r.t("Sign in"), page)
}

func (c *Console) signInByLink(r *request) error {
	if r.Method == http.MethodGet && c.gate.useLink(r.PathValue("code"), time.Now()) { // a HEAD is a link checker's
		return c.beginSession(r, "/")
	}
	if _, found, _ := c.sessions.find(r.Context(), r.sessionSecret()); found {
		return r.goTo("/")
	}
	return r.write(http.StatusUnauthorized, "sign-in", r.t("Sign in"), signInPage{Problem: r.t("This link has been used or has expired. Sign in with the token.")})
}

func (c *Console) beginSession(r *request, next string) error {
	r.setCookie(r.cookieName(), c.sessions.begin(r.Context()), sessions.Lifetime)
	return r.goTo(local(next))
}

func (c *Console) signOut(r *request) error {
	if err := c.sessions.end(r.Context(), r.session, r.sessionSecret()); err != nil {
		return err
	}
	r.setCookie(r.cookieName(), "", -time.Second)
	return r.goTo("/sign-in")
}
