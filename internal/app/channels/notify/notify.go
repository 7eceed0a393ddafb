// Package notify sends messages to webhooks, chat bots and mailboxes, each within its service's rules.
// It keeps no state: waiting for a turn and trying again are the caller's business.
package notify

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

// Kind is a service that takes messages.
type Kind string

// The kinds of channel.
const (
	Webhook  Kind = "webhook"
	Feishu   Kind = "feishu"
	DingTalk Kind = "dingtalk"
	WeCom    Kind = "wecom"
	Slack    Kind = "slack"
	Email    Kind = "email"
)

// Rate lets Burst messages go at once, and then one in each Gap. The zero Rate sets no limit.
type Rate struct {
	Burst int
	Gap   time.Duration
}

type service struct {
	rate        Rate
	takesSecret bool
	parts       func(Target, Message) []Part
}

var services = map[Kind]service{
	Webhook:  {Rate{}, true, webhookParts},
	Feishu:   {Rate{3, 650 * time.Millisecond}, true, feishuParts},    // allows 5 a second, 100 a minute
	DingTalk: {Rate{5, 4200 * time.Millisecond}, true, dingTalkParts}, // allows 20 a minute
	WeCom:    {Rate{5, 4200 * time.Millisecond}, false, weComParts},   // allows 20 a minute
	Slack:    {Rate{1, 1100 * time.Millisecond}, false, slackParts},   // allows 1 a second
	Email:    {Rate{10, 2 * time.Second}, true, emailParts},           // providers differ; 30 a minute is a common limit
}

// Rate is how fast one channel of this kind may be sent to.
func (k Kind) Rate() Rate { return services[k].rate }

// Target is where a channel's messages go. Its URL is as secret as its Secret.
type Target struct {
	Kind   Kind   `json:"kind"`
	URL    string `json:"url"`
	Secret string `json:"secret,omitempty"`
}

// Check says what is wrong with the target, or else returns an address for it that is safe to show.
// The other methods need a target that has passed.
func (t Target) Check() (address string, err error) {
	const maxLength = 4096
	s, known := services[t.Kind]
	switch {
	case !known:
		return "", fmt.Errorf("%q is no kind of channel: choose webhook, feishu, dingtalk, wecom, slack or email", t.Kind)
	case len(t.URL) > maxLength || len(t.Secret) > maxLength:
		return "", fmt.Errorf("a channel's URL and secret are each at most %d bytes", maxLength)
	case t.Secret != "" && !s.takesSecret:
		return "", fmt.Errorf("a %s channel has no secret beside its URL: leave the secret out", t.Kind)
	case t.Kind == Email:
		box, err := parseMailbox(t)
		return box.String(), err
	}
	u, err := url.Parse(t.URL)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" || strings.Contains(t.URL, " ") {
		return "", fmt.Errorf("a %s channel needs a URL that begins with https:// or http:// and has no space: copy the whole of it, in quotes", t.Kind)
	}
	address = u.Scheme + "://" + u.Host
	if u.RequestURI() != "/" {
		address += "/" + redact.Mask
	}
	return address, nil
}

// Part is one of the sendings that make up a message. Each counts against the [Rate].
type Part struct {
	size int
	send func(context.Context) error
}

// Parts lays a message out for the target, in the same way each time.
func (t Target) Parts(m Message) []Part { return services[t.Kind].parts(t, m) }

// Timeout is the longest that sending the part takes.
func (p Part) Timeout() time.Duration {
	const slowestBytesASecond = 200_000
	return time.Duration(20+p.size/slowestBytesASecond) * time.Second
}

// Failure is why a part did not arrive. It holds no secret of the target's.
type Failure struct {
	Reason string
	// Wait is how long the service wants to be left alone.
	Wait time.Duration
	// Final says that trying again is of no use.
	Final bool
}

func (f *Failure) Error() string { return f.Reason }

// Send sends one of the target's parts. Its error is a [*Failure].
func (t Target) Send(ctx context.Context, p Part) error {
	ctx, cancel := context.WithTimeout(ctx, p.Timeout())
	defer cancel()
	err := p.send(ctx)
	if err == nil {
		return nil
	}
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	failure, refused := errors.AsType[*Failure](err)
	if !refused {
		failure = &Failure{Reason: err.Error()}
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			failure.Reason = fmt.Sprintf("no answer within %s", p.Timeout())
		}
	}
	failure.Reason = clip.Ellipsis(oneLine(redact.New(t.secrets()...).Text(failure.Reason)), 400)
	return failure
}

// secrets lists all that may be a token, since a service's answer can quote the request.
func (t Target) secrets() []string {
	secrets := []string{t.Secret}
	u, err := url.Parse(t.URL)
	if err != nil {
		return secrets
	}
	password, _ := u.User.Password()
	if secrets = append(secrets, password); t.Kind == Email {
		return secrets
	}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	secrets = append(secrets, u.User.Username(), u.Path, u.RawQuery, segments[len(segments)-1])
	for _, segment := range segments {
		if len(segment) > len("incoming-webhooks") || strings.ContainsAny(segment, "0123456789") {
			secrets = append(secrets, segment)
		}
	}
	for _, values := range u.Query() {
		secrets = append(secrets, values...)
	}
	return secrets
}
