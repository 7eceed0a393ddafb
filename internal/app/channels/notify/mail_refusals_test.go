package notify

import (
	"cmp"
	"errors"
	"net"
	"net/textproto"
	"strings"
	"testing"
	"time"
)

// refusingServer gives one reply to a command, or to the connection if that is "". It accepts all else.
func refusingServer(t *testing.T, command, reply string) (url string, greetings chan string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	replies := map[string]string{"": "220 ready", "EHLO": "250-hello\r\n250 AUTH PLAIN", "AUTH": "235 ok", "DATA": "354 go on", "QUIT": "221 bye"}
	replies[command], greetings = reply, make(chan string, 1)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		text := textproto.NewConn(conn)
		for verb := ""; text.PrintfLine("%s", cmp.Or(replies[verb], "250 ok")) == nil; {
			if verb == "DATA" {
				_, _ = text.ReadDotBytes() // a broken connection fails the next write
				verb = "."
				continue
			}
			line, err := text.ReadLine()
			if err != nil {
				return
			}
			var argument string
			if verb, argument, _ = strings.Cut(line, " "); verb == "EHLO" {
				greetings <- argument
			}
		}
	}()
	return "smtp://" + listener.Addr().String() + "?from=bot@example.com&to=ops@example.com", greetings
}

func TestWhichMailRefusalsPass(t *testing.T) {
	const brief, daily = 5 * time.Minute, time.Hour
	for _, c := range []struct {
		command, reply, want string
		wait                 time.Duration
		final                bool
	}{
		{"", "550 Connection frequency limited", "frequency", brief, false},
		{"AUTH", "550 Connection frequency limited", "frequency", brief, false},
		{"MAIL", "550 Connection frequency limited", "frequency", brief, false},
		{"RCPT", "550 Ip frequency limited", "frequency", brief, false},
		{".", "550 Sender frequency limited", "frequency", brief, false},
		{"AUTH", "454 4.7.0 Too many login attempts, please try again later.", "454", brief, false},
		{"MAIL", "451 MI:SFQ 163 smtp1", "451", brief, false},
		{"RCPT", "550 RP:TRC 163 smtp1", "550", daily, false},
		{".", "550 5.4.5 Daily user sending limit exceeded.", "5.4.5", daily, false},
		{"AUTH", "454 4.7.0 Temporary authentication failure", "454", 0, false},
		{"RCPT", "451 4.7.1 Greylisted", "451", 0, false},
		{"", "554 No service here", "554", 0, false},
		{"AUTH", "535 Login fail. Account is abnormal, service is not open, password is incorrect, login frequency limited, or system is busy.", "authorisation code", 0, true},
		{"AUTH", "534 5.7.9 Application-specific password required." + strings.Repeat(" More.", 100), "app password", 0, true},
		{"AUTH", "550 User has no permission", "authorisation code", 0, true},
		{"AUTH", "535 5.7.139 Authentication unsuccessful, basic authentication is disabled.", "another provider", 0, true},
		{"RCPT", "552 5.2.2 Mailbox quota exceeded", "552", 0, true},
		{".", "554 DT:SPM 163 smtp1", "554", 0, true},
	} {
		url, _ := refusingServer(t, c.command, c.reply)
		err := sendAll(t, Target{Email, url, secret}, Message{ID: "D1", Text: "text"})
		if f, ok := errors.AsType[*Failure](err); !ok || !strings.Contains(f.Reason, c.want) || f.Wait != c.wait || f.Final != c.final {
			t.Errorf("%s %.60s gave %#v", c.command, c.reply, err)
		}
	}
}

func TestMailGreetsWithItsAddress(t *testing.T) {
	url, greetings := refusingServer(t, "NOOP", "250 ok")
	if err := sendAll(t, Target{Email, url, secret}, Message{ID: "D1", Text: "text"}); err != nil {
		t.Fatal(err)
	}
	if got := <-greetings; got != "[127.0.0.1]" && !strings.Contains(got, ".") {
		t.Errorf("the greeting is %q, which is neither an address nor a whole domain name", got)
	}
}

func TestOnlyADomainNameIsUsedInTheGreeting(t *testing.T) {
	for _, c := range [][3]string{
		{"小王的电脑", "192.168.1.5:50000", "[192.168.1.5]"},
		{"小王.local", "[::ffff:10.0.0.2]:1", "[10.0.0.2]"},
		{"DESKTOP-A1B2", "[fe80::1%eth0]:1", "[IPv6:fe80::1]"},
		{"my_pc.example", "10.0.0.2:1", "[10.0.0.2]"},
		{"", "10.0.0.2:1", "[10.0.0.2]"},
		{"runner-1.shop.example", "10.0.0.2:1", "runner-1.shop.example"},
	} {
		if got := greetingName(c[0], c[1]); got != c[2] {
			t.Errorf("%q gave %s", c, got)
		}
	}
}
