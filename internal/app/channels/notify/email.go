package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

const (
	// maxAttached comes to under 20 MB in base64, which nearly every provider takes.
	maxAttached    = 14_000_000
	maxAttachments = 50
	maxMailText    = 200_000
)

func emailParts(t Target, m Message) []Part {
	var attached, uncarried []File
	size := 0
	for _, f := range m.Files {
		if size+f.Size > maxAttached || len(attached) == maxAttachments {
			uncarried = append(uncarried, f)
		} else {
			attached, size = append(attached, f), size+f.Size
		}
	}
	return []Part{{size, func(ctx context.Context) error {
		box, err := parseMailbox(t)
		if err != nil {
			return err
		}
		letter, err := box.compose(m, attached, uncarried)
		if err != nil {
			return err
		}
		return box.send(ctx, letter)
	}}}
}

func (b mailbox) compose(m Message, attached, uncarried []File) (*mail.Msg, error) {
	fit := func(text string) string {
		if len(text) > maxMailText {
			return clip.Prefix(text, maxMailText) + m.Sprintf(cutNote)
		}
		return text
	}
	references := strings.Join(m.references(uncarried, func(label string) string { return label }), "\n")
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	err := errors.Join(letter.From(b.from), letter.To(b.to...))
	letter.Subject(clip.Ellipsis(oneLine(m.Title), 200))
	letter.SetMessageIDWithValue(m.ID + "@feedwright.invalid")
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, paragraphs(fit(m.Text), fit(references), m.Footer))
	for _, f := range attached {
		letter.AttachReadSeeker(f.Name, bytes.NewReader(f.Content))
	}
	return letter, err
}

func (b mailbox) send(ctx context.Context, letter *mail.Msg) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	secure := &tls.Config{ServerName: b.host, RootCAs: b.roots, MinVersion: tls.VersionTLS12}
	// The library heeds a context only while it dials, and leaves the connection open when a login fails.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(b.host, strconv.Itoa(b.port)))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	computer, _ := os.Hostname() // without one, the address serves
	dial := func(context.Context, string, string) (net.Conn, error) {
		if b.scheme == "smtps" {
			return tls.Client(conn, secure), nil
		}
		return conn, nil
	}
	policy := mail.NoTLS
	if b.startTLS {
		policy = mail.TLSMandatory
	}
	options := []mail.Option{
		mail.WithTLSPolicy(policy), mail.WithPort(b.port), mail.WithTLSConfig(secure), mail.WithDialContextFunc(dial),
		mail.WithHELO(greetingName(computer, conn.LocalAddr().String())),
		mail.WithTimeout(time.Hour), // ctx ends sooner
		mail.WithoutRset(),          // it follows the letter, and its failure would pass for the letter's
	}
	if b.user != "" { // parseMailbox has refused a password on an open network
		options = append(options, mail.WithUsername(b.user), mail.WithPassword(b.password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc, mail.SMTPAuthCramMD5))
	}
	client, err := mail.NewClient(b.host, options...)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, letter)
	if letter.IsDelivered() {
		return nil // however the goodbye went
	}
	return mailFailure(err)
}

var domainName = regexp.MustCompile(`^([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z]{2,63}$`)

// greetingName is what follows EHLO: a whole domain name, or else this end's address (RFC 5321, 4.1.4).
// Most computers' names are neither, and servers refuse one such as 小王的电脑.
func greetingName(computer, localAddress string) string {
	if domainName.MatchString(computer) {
		return computer
	}
	local, _ := netip.ParseAddrPort(localAddress) // that of a TCP connection is always valid
	address := local.Addr().Unmap().WithZone("")
	if address.Is6() {
		return "[IPv6:" + address.String() + "]"
	}
	return "[" + address.String() + "]"
}
