package term

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// ErrNotTerminal means that nobody is there to answer. The caller names the flag that answers instead.
var ErrNotTerminal = refusal.New("a question can be asked only on a terminal")

// Confirm asks a yes-or-no question. Anything but yes is no.
func (p *Printer) Confirm(ctx context.Context, in io.Reader, question string) (bool, error) {
	if !p.CanAsk(in) {
		return false, ErrNotTerminal
	}
	p.EndProgress()
	p.Printf("%s [y/N] ", Bold(question))
	answer, err := Await(ctx, func() (string, error) { return bufio.NewReader(in).ReadString('\n') })
	if err != nil {
		p.Printf("\n")
		return false, ctx.Err()
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes" || answer == "是", nil
}

// Await returns what read returns, unless ctx ends first: a read of standard input cannot be
// interrupted, and Ctrl-C must work all the same.
func Await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
