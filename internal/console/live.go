package console

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/web"
)

const (
	idleTimeout = 5 * time.Minute
	maxViews    = 4
	// sendTimeout gives up on a person whose connection has stalled.
	sendTimeout = 20 * time.Second
	// maxGesture bounds pasted text.
	maxGesture = 256 << 10
)

var errIdle = errors.New("idle")

// liveViews counts the live logins under way.
type liveViews struct {
	idleTimeout time.Duration

	mu      sync.Mutex
	open    int
	closed  bool
	running sync.WaitGroup
}

func (v *liveViews) enter() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.closed || v.open == maxViews {
		return false
	}
	v.open++
	v.running.Add(1)
	return true
}

func (v *liveViews) leave() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.open--
	v.running.Done()
}

func (v *liveViews) close() {
	v.mu.Lock()
	v.closed = true
	v.mu.Unlock()
	v.running.Wait()
}

type loginPage struct {
	logins.Profile
	// Address is only offered: a link must not be able to send a logged-in browser anywhere.
	Address     string
	Suggestions []string
	Next        string
	// Invitation says what to open. Points adds what it takes to point at the page.
	Invitation string
	Points     bool
}

func (c *Console) showLogin(r *request) error {
	ctx := r.Context()
	profile, profileErr := c.app.Logins.Get(ctx, r.name())
	blockedAt, blockedErr := c.app.Runner.BlockedAt(ctx, r.name())
	sites, sitesErr := c.app.Scripts.ApprovedSites(ctx)
	if err := cmp.Or(profileErr, blockedErr, sitesErr); err != nil {
		return err
	}
	p := loginPage{Profile: profile, Address: blockedAt, Next: local(r.text("next")), Invitation: r.t("Enter the address of the site's login page, and press Open.")}
	if check := profile.Check; check != nil && (p.Address == "" || check.State == logins.CheckExpired) {
		p.Address = check.URL
	}
	if r.text("next") == "" && profile.Paused == "" { // for a paused one, the home page shows the tasks going on
		p.Next = profilePage(profile.Name)
	}
	for _, approved := range sites {
		home := strings.NewReplacer("*://", "https://", "*.", "").Replace(strings.TrimSuffix(approved.Site, "/*")) + "/"
		if strings.HasPrefix(home, "http") && !strings.Contains(home, "*") && !slices.Contains(p.Suggestions, home) {
			p.Suggestions = append(p.Suggestions, home)
		}
	}
	if len(p.Suggestions) == 1 {
		p.Address = cmp.Or(p.Address, p.Suggestions[0])
	}
	return r.render("login", r.t("Live login"), p)
}

// liveMessage is what the page's script gets, besides pictures.
type liveMessage struct {
	State *executor.ViewState `json:"state,omitempty"`
	// Lost names a part of the login that cannot be kept.
	Lost string `json:"lost,omitempty"`
	// Done says that the login is saved. Ended says why the view has ended otherwise.
	Done  bool   `json:"done,omitempty"`
	Ended string `json:"ended,omitempty"`
	// Pointed answers a question about the page.
	Pointed *authoring.Pointed `json:"pointed,omitempty"`
}

// liveLogin speaks over a WebSocket. Its first message opens an address, which thus stays out of any log.
func (c *Console) liveLogin(r *request) error {
	conn, err := websocket.Accept(r.w, r.Request, &websocket.AcceptOptions{OriginPatterns: []string{c.config.PublicURL}})
	if err != nil {
		return nil // Accept has answered, and refuses other sites' pages
	}
	defer conn.CloseNow() //nolint:errcheck // there is nobody to tell
	conn.SetReadLimit(maxGesture)
	view := &liveView{conn: conn, idleTimeout: c.live.idleTimeout}
	if !c.live.enter() {
		view.send(liveMessage{Ended: r.t("Too many live logins are open. Finish one of them first.")})
		return nil
	}
	defer c.live.leave()
	done, err := view.run(r.session.life, func(ctx context.Context, address string, viewer executor.Viewer) (bool, error) {
		return c.app.Logins.LogInLive(ctx, r.name(), address, viewer, func(note string) {
			view.send(liveMessage{Lost: r.explain(note)})
			r.session.warn(r.explain(note)) // the last save comes as the person leaves the page
		})
	})
	switch {
	case done:
		r.session.tell(notice{Text: r.t("Saved the login of %s. Its waiting tasks go on.", r.name())})
		view.send(liveMessage{Done: true})
	case errors.Is(err, errIdle):
		view.send(liveMessage{Ended: r.t("The view was closed because nothing happened in it. The login so far is saved.")})
	case err != nil:
		_, failure := web.Failure(r.Context(), err)
		view.send(liveMessage{Ended: r.explain(failure.Message)})
	default:
		view.send(liveMessage{Ended: r.t("The page has closed. The login so far is saved.")})
	}
	view.hangUp()
	return nil
}

// liveView carries one live login over its WebSocket.
type liveView struct {
	conn        *websocket.Conn
	idleTimeout time.Duration
	reading     sync.WaitGroup
}

// run needs [liveView.hangUp] after it.
func (v *liveView) run(life context.Context, logIn func(context.Context, string, executor.Viewer) (bool, error)) (done bool, err error) {
	ctx, end := context.WithCancelCause(life)
	defer end(nil)
	idle := time.AfterFunc(v.idleTimeout, func() { end(errIdle) })
	defer idle.Stop()
	gestures := make(chan executor.Gesture)
	v.reading.Go(func() {
		defer end(nil)
		for {
			var g executor.Gesture
			// A context that ends would close the connection before the last message is sent.
			if wsjson.Read(context.WithoutCancel(ctx), v.conn, &g) != nil {
				return
			}
			if g.Action != executor.GestureLook {
				idle.Reset(v.idleTimeout)
			}
			select {
			case gestures <- g:
			case <-ctx.Done():
				return
			}
		}
	})
	select {
	case first := <-gestures:
		done, err = logIn(ctx, first.Text, executor.Viewer{
			Gestures: gestures, Size: first.Size, OnPicture: v.sendPicture, OnState: func(state executor.ViewState) { v.send(liveMessage{State: &state}) },
			OnPointed: func(answer json.RawMessage) { v.send(liveMessage{Pointed: authoring.ReadPointed(answer)}) },
		})
	case <-ctx.Done():
	}
	if cause := context.Cause(ctx); errors.Is(cause, errIdle) && (err == nil || errors.Is(err, context.Canceled)) {
		err = cause
	}
	return done, err
}

// A failed write closes the connection, which the reader then notices.
func (v *liveView) send(message liveMessage) {
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	_ = wsjson.Write(ctx, v.conn, message)
}

func (v *liveView) sendPicture(jpeg []byte) {
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	_ = v.conn.Write(ctx, websocket.MessageBinary, jpeg)
}

func (v *liveView) hangUp() {
	_ = v.conn.Close(websocket.StatusNormalClosure, "")
	v.reading.Wait()
}
