package main

import (
	"context"
	"errors"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
)

var errAnsweredNo = refusal.New("you did not say yes, so nothing was changed")

// askTo returns nil if the user agrees to an action: by flag, if that is given, or else on a terminal.
func (c *cli) askTo(ctx context.Context, action, flag string, given bool) error {
	if given {
		return nil
	}
	switch yes, err := c.stderr.Confirm(ctx, c.stdin, term.Line(strings.ToUpper(action[:1])+action[1:]+"?")); {
	case errors.Is(err, term.ErrNotTerminal):
		return refusal.Errorf("add %s to %s", flag, action)
	case err == nil && !yes:
		return errAnsweredNo
	default:
		return err
	}
}
