package term

import (
	"bufio"
	"context"
	"io"
	"strings"

	"golang.org/x/term"
)

// IsTerminal reports whether a person is at the other end of a stream.
func IsTerminal(stream any) bool {
	_, ok := terminal(stream)
	return ok
}

// CanAsk reports whether somebody would see a question, and could answer it.
func (p *Printer) CanAsk(in io.Reader) bool { return IsTerminal(in) && IsTerminal(p.w) }

// Ask returns a typed line without the space around it. The end of input cancels, as Ctrl-C does.
func (p *Printer) Ask(ctx context.Context, in io.Reader, question string) (string, error) {
	if !p.CanAsk(in) {
		return "", ErrNotTerminal
	}
	p.Printf("%s ", Bold(question))
	answer, err := Await(ctx, func() (string, error) { return bufio.NewReader(in).ReadString('\n') })
	if err != nil {
		p.Printf("\n")
		return "", context.Canceled
	}
	return strings.TrimSpace(answer), nil
}

// AskSecret is [Printer.Ask] without echo. Space is part of a secret, and stays.
func (p *Printer) AskSecret(ctx context.Context, in io.Reader, question string) (string, error) {
	if !p.CanAsk(in) {
		return "", ErrNotTerminal
	}
	keyboard, _ := terminal(in)
	fd := int(keyboard.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, state) //nolint:errcheck // an interrupted read would leave echo off; there is no other way to try
	p.Printf("%s ", Bold(question))
	answer, err := Await(ctx, func() ([]byte, error) { return term.ReadPassword(fd) })
	p.Printf("\n")
	if err != nil {
		return "", context.Canceled
	}
	return string(answer), nil
}
