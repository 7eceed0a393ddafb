package demoshop

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

const sessionCookie = "session"

// account is the state of the shop's one customer, shared by all their sessions.
type account struct {
	mu        sync.Mutex
	loggedOut map[string]bool
	cart      basket
	orders    []order // newest first
}

func (a *account) isLoggedIn(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	id, _, _ := strings.Cut(cookie.Value, ".")
	return cookie.Value == sessionToken(id) && !a.loggedOut[cookie.Value]
}

// sessionToken proves itself, so that a login outlasts a restart of the shop, as it would at a real one.
func sessionToken(id string) string {
	return fmt.Sprintf("%s.%.8x", id, sha256.Sum256([]byte(id+Password)))
}

// NewSession logs in without the form, and returns the cookie that proves it.
func (s *Shop) NewSession() *http.Cookie {
	return &http.Cookie{Name: sessionCookie, Value: sessionToken(rand.Text()), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
}

func (s *Shop) membersOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.account.isLoggedIn(r):
			next(w, r)
		case isAPI(r):
			s.refuse(w, r, http.StatusUnauthorized, "login_required", "Log in first.")
		default:
			http.Redirect(w, r, "/login?next="+url.QueryEscape(pageToReturnTo(r)), http.StatusSeeOther)
		}
	}
}

// pageToReturnTo is where a visitor goes after an interruption. A form cannot be posted by a redirect.
func pageToReturnTo(r *http.Request) string {
	if r.Method != http.MethodGet {
		return "/"
	}
	return r.URL.RequestURI()
}

type loginPage struct {
	Next, Username, Password string
	Failed                   bool
}

func (s *Shop) loginForm(w http.ResponseWriter, r *http.Request) {
	s.renderLogin(w, r, http.StatusOK)
}

func (s *Shop) renderLogin(w http.ResponseWriter, r *http.Request, status int) {
	page := loginPage{returnPath(r, "/orders"), Username, Password, status != http.StatusOK}
	s.render(w, r, status, view{Template: "login", Title: "Log in", Data: page})
}

func (s *Shop) login(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("username") != Username || r.PostFormValue("password") != Password {
		s.renderLogin(w, r, http.StatusUnauthorized)
		return
	}
	http.SetCookie(w, s.NewSession())
	http.Redirect(w, r, returnPath(r, "/orders"), http.StatusSeeOther)
}

func (s *Shop) logout(w http.ResponseWriter, r *http.Request) {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		s.account.mu.Lock()
		s.account.loggedOut[cookie.Value] = true
		s.account.mu.Unlock()
	}
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
