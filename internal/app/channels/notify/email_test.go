package notify

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"mime"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// postOffice takes letters from a sender who has logged in.
type postOffice struct {
	letters  chan []byte
	loggedIn bool
}

func (*postOffice) Reset()                   {}
func (*postOffice) Logout() error            { return nil }
func (*postOffice) AuthMechanisms() []string { return []string{sasl.Plain} }

func (p *postOffice) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if p.loggedIn = user == "bot@example.com" && password == secret; !p.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (p *postOffice) Mail(string, *smtp.MailOptions) error {
	if !p.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (*postOffice) Rcpt(to string, _ *smtp.RcptOptions) error {
	if to != "ops+shop@example.com" {
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	}
	return nil
}

func (p *postOffice) Data(r io.Reader) error {
	letter, err := io.ReadAll(r)
	p.letters <- letter
	return err
}

// newPostOffice offers STARTTLS, or speaks TLS from the start for smtps, if it has a certificate.
func newPostOffice(t *testing.T, scheme string, secure *tls.Config) (url string, letters chan []byte) {
	letters = make(chan []byte, 1)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &postOffice{letters: letters}, nil }))
	server.TLSConfig, server.AllowInsecureAuth, server.MaxMessageBytes = secure, secure == nil, 20_000_000
	server.ErrorLog = log.New(io.Discard, "", 0)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if scheme == "smtps" {
		listener = tls.NewListener(listener, secure)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = errors.Join(server.Close(), listener.Close()) })
	return scheme + "://" + listener.Addr().String() + "?from=bot@example.com&to=ops+shop@example.com", letters
}

func TestALetterCarriesFilesAndNoForeignHeader(t *testing.T) {
	url, letters := newPostOffice(t, "smtp", nil)
	err := sendAll(t, Target{Email, url, secret}, Message{
		ID: "D1", Title: "价格\r\nBcc: other@example.com", Text: "line\r\n.\r\nafter",
		Files: []File{file("a\r\nX-Added: 1.md", "# result", ""), file("big.bin", strings.Repeat("x", maxAttached), "https://runner.example/files/T")},
	})
	if err != nil {
		t.Fatal(err)
	}
	raw := <-letters
	letter, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil || bytes.Contains(raw, []byte("\nBcc:")) || bytes.Contains(raw, []byte("\nX-Added:")) {
		t.Fatalf("%v in:\n%s", err, raw)
	}
	subject, _ := new(mime.WordDecoder).DecodeHeader(letter.Header.Get("Subject"))
	has(t, subject, "价格 Bcc: other@example.com")
	has(t, string(raw), "<D1@", "after", "big.bin (14 MB): https://runner.example/files/T", base64.StdEncoding.EncodeToString([]byte("# result")))
}

func TestMailRefusals(t *testing.T) {
	url, _ := newPostOffice(t, "smtp", nil)
	for _, c := range []struct {
		url, password, want string
		final               bool
	}{
		{url, "wrong-password", "535", true},
		{url + ",nobody@example.com", secret, "nobody@example.com", true},
		{url + "&starttls=on", secret, "STARTTLS", false},
	} {
		err := sendAll(t, Target{Email, c.url, c.password}, Message{ID: "D1", Text: "text"})
		if f, ok := errors.AsType[*Failure](err); !ok || !strings.Contains(f.Reason, c.want) || f.Final != c.final {
			t.Errorf("%+v gave %#v", c, err)
		}
	}
}

func TestMailGoesOnlyToATrustedCertificate(t *testing.T) {
	certified := httptest.NewTLSServer(nil)
	defer certified.Close()
	for _, scheme := range []string{"smtp", "smtps"} {
		url, letters := newPostOffice(t, scheme, &tls.Config{Certificates: certified.TLS.Certificates})
		box, err := parseMailbox(Target{Email, url + "&starttls=on", secret})
		letter, composeErr := box.compose(Message{ID: "D1", Text: "the text"}, nil, nil)
		if err != nil || composeErr != nil {
			t.Fatal(err, composeErr)
		}
		if err := box.send(t.Context(), letter); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Fatalf("%s to an unknown certificate gave %v", scheme, err)
		}
		box.roots = x509.NewCertPool()
		box.roots.AddCert(certified.Certificate())
		if err := box.send(t.Context(), letter); err != nil {
			t.Fatal(scheme, err)
		}
		has(t, string(<-letters), "the text")
	}
}

func TestBadTargetsAreExplainedWithoutTheirSecrets(t *testing.T) {
	for want, target := range map[string]Target{
		"choose webhook": {Kind: "sms"},
		"https://":       {Kind: Feishu, URL: "bots.example/hook/" + secret},
		"no secret":      {WeCom, "https://bots.example/", secret},
		"URL like":       {Kind: Email, URL: "smtp://bot:12/" + secret + "@mail.example?to=a@example.com"},
		"add to=":        {Kind: Email, URL: "smtp://mail.example?from=a@example.com"},
		"smtps://":       {Kind: Email, URL: "smtp://mail.example:465?from=a@example.com&to=a@example.com"},
		"unencrypted":    {Email, "smtp://mail.example?from=a@example.com&to=a@example.com&starttls=off", secret},
	} {
		if _, err := target.Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%+v gave %v, want %q", target, err, want)
		}
	}
}

func FuzzAMailboxHidesItsPassword(f *testing.F) {
	f.Add("mail.example:587?from=a@example.com&to=b@example.com")
	f.Add("mail.example/%zz")
	f.Fuzz(func(t *testing.T, rest string) {
		address, err := Target{Kind: Email, URL: "smtp://bot:" + secret + "@" + rest}.Check()
		if err != nil {
			address = err.Error()
		}
		if strings.Contains(address, secret) && !strings.Contains(rest, secret) {
			t.Error(address)
		}
	})
}
