package notify

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
)

const mailExample = "smtps://USER@smtp.example.com?from=bot@example.com&to=ops@example.com"

// mailbox is an e-mail channel's URL, taken apart.
type mailbox struct {
	scheme, host   string
	port           int
	user, password string
	from           string
	to             []string
	// startTLS is whether smtp:// insists on it. Without it, nothing is encrypted.
	startTLS bool
	roots    *x509.CertPool // nil: the system's
}

func (b mailbox) String() string {
	return fmt.Sprintf("%s://%s to %s", b.scheme, net.JoinHostPort(b.host, strconv.Itoa(b.port)), strings.Join(b.to, ", "))
}

func parseMailbox(t Target) (mailbox, error) {
	u, err := url.Parse(t.URL)
	// A path or a fragment is the rest of a password that has a / or a # in it.
	if err != nil || (u.Scheme != "smtp" && u.Scheme != "smtps") || u.Hostname() == "" || len(u.Path) > 1 || u.Fragment != "" {
		return mailbox{}, errors.New("an email channel needs a URL like " + mailExample + ", with the password as its secret")
	}
	b := mailbox{scheme: u.Scheme, host: u.Hostname(), user: u.User.Username()}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme]), 10, 16)
	if err != nil || port == 0 {
		return mailbox{}, errors.New("the mail server's port must be from 1 to 65535")
	}
	inURL, _ := u.User.Password()
	b.port, b.password = int(port), cmp.Or(t.Secret, inURL)

	query, err := url.ParseQuery(strings.ReplaceAll(u.RawQuery, "+", "%2B")) // as in ops+shop@example.com
	if err != nil {
		return mailbox{}, errors.New("the URL's query cannot be read: separate addresses with commas, and write % as %25")
	}
	for name := range query {
		if name != "from" && name != "to" && name != "starttls" {
			return mailbox{}, errors.New("an email channel's URL takes only from, to and starttls, as in " + mailExample)
		}
	}
	if err := errors.Join(b.readAddresses(query), b.readSecurity(query.Get("starttls"))); err != nil {
		return mailbox{}, err
	}
	return b, nil
}

func (b *mailbox) readAddresses(query url.Values) error {
	from, err := mail.ParseAddress(cmp.Or(query.Get("from"), b.user))
	if err != nil {
		return errors.New("the URL needs the sender's address: add from=bot@example.com")
	}
	to, err := mail.ParseAddressList(strings.Join(query["to"], ","))
	if err != nil || len(to) == 0 {
		return errors.New("the URL needs the recipients' addresses: add to=ops@example.com,owner@example.com")
	}
	b.from = from.String()
	for _, recipient := range to {
		b.to = append(b.to, recipient.Address)
	}
	if b.user == "" && b.password != "" {
		b.user = from.Address
	}
	return nil
}

func (b *mailbox) readSecurity(startTLS string) error {
	local := b.host == "localhost" || net.ParseIP(b.host).IsLoopback()
	b.startTLS = b.scheme == "smtp" && (startTLS == "on" || (startTLS == "" && !local))
	switch {
	case startTLS != "" && startTLS != "on" && startTLS != "off":
		return errors.New("starttls is on or off")
	case b.scheme == "smtp" && b.port == 465:
		return errors.New("port 465 speaks TLS from the start: begin the URL with smtps://")
	case b.user != "" && b.password == "":
		return errors.New("the URL names a user: give the password as the channel's secret")
	case b.password != "" && b.scheme == "smtp" && !b.startTLS && !local:
		return errors.New("with starttls=off the password would cross the network unencrypted: remove one of them")
	}
	return nil
}
