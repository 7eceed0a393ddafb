package channels

import (
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/store"
)

func TestRetriesSlowDownAndEnd(t *testing.T) {
	for _, c := range []struct {
		attempts int
		age      time.Duration
		failure  notify.Failure
		want     time.Duration
	}{
		{0, 0, notify.Failure{}, firstRetry},
		{3, 0, notify.Failure{}, 8 * firstRetry},
		{99, 0, notify.Failure{}, slowestRetry},
		{0, 0, notify.Failure{Wait: time.Minute}, time.Minute},
		{0, 0, notify.Failure{Final: true}, 0},
		{30, giveUpAfter, notify.Failure{}, 0},
	} {
		d := Delivery{Attempts: c.attempts, CreatedAt: time.Now().Add(-c.age)}
		if wait := noteFailure(&d, &c.failure); wait != c.want || (d.State == store.DeliveryFailed) != (c.want == 0) {
			t.Errorf("%+v gave %s, %+v", c, wait, d)
		}
	}
}
