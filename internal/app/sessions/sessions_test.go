package sessions

import (
	"fmt"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

func TestWhatEndsASession(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		var clock storetest.Clock
		config.ClockAhead = clock.Ahead
		m, ctx := New(storetest.Open(t, config)), t.Context()
		expect := func(when string, changeErr error, token, secret string, want bool) {
			t.Helper()
			if left, err := m.TimeLeft(ctx, token, secret); left > 0 != want || err != nil || changeErr != nil {
				t.Fatalf("%s: %s left; errors: %v, %v", when, left, changeErr, err)
			}
		}

		expect("at first", m.Begin(ctx, "old", "a"), "old", "a", true)
		expect("with another token", nil, "new", "a", false)
		expect("after a start with the same token", m.EndThoseOfOtherTokens(ctx, "old"), "old", "a", true)
		expect("after a start with another", m.EndThoseOfOtherTokens(ctx, "new"), "old", "a", false)

		expect("at first", m.Begin(ctx, "new", "b"), "new", "b", true)
		expect("after signing out", m.End(ctx, "new", "b"), "new", "b", false)

		expect("at first", m.Begin(ctx, "new", "oldest"), "new", "oldest", true)
		clock.Advance(time.Hour)
		for i := range Max {
			expect("before the limit", nil, "new", "oldest", true)
			expect("at first", m.Begin(ctx, "new", fmt.Sprint(i)), "new", fmt.Sprint(i), true)
		}
		expect("beyond the limit", nil, "new", "oldest", false)

		clock.Advance(Lifetime - time.Hour)
		expect("an hour before its end", nil, "new", "0", true)
		clock.Advance(time.Hour)
		expect("at its end", nil, "new", "0", false)
	})
}
