package timetable

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database

	"github.com/thlib/go-timezone-local/tzlocal"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// day is longer than any zone's offset, and shorter than the time between two changes of it.
const day = 24 * time.Hour

// loadZone never returns time.Local, which means something else on the machine that fires the rule.
func loadZone(name string) (*time.Location, error) {
	if name == "" {
		var err error
		if name, err = tzlocal.RuntimeTZ(); errors.Is(err, fs.ErrNotExist) {
			return time.UTC, nil // as in a container with no /etc/localtime
		} else if err != nil {
			return nil, refusal.Settingf("timezone", "%w: name one, such as Asia/Shanghai", err)
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local || name == "localtime" {
		return nil, fmt.Errorf("%q is no time zone: write an IANA name, such as Asia/Shanghai, America/New_York or UTC", name)
	}
	return zone, nil
}

// nextByClock has the cron library step through clock readings, written as UTC, and places each in
// the zone itself: left to the library, a daily run happens twice when the clocks go back.
func (r Rule) nextByClock(after time.Time) (next time.Time) {
	const allHours, allMinutes = 1<<24 - 1, 1<<60 - 1
	hourly := r.cron.Hour&allHours == allHours
	frequent := hourly || bits.OnesCount64(r.cron.Minute&allMinutes) > 1

	// If the clocks are about to go back, readings that have passed come again.
	wall := after.UTC().Add(min(offset(after, r.zone), offset(after.Add(day), r.zone)))
	for wall = r.cron.Next(wall); !wall.IsZero(); wall = r.cron.Next(wall) {
		first, last, skipped := moments(wall, r.zone)
		switch {
		case skipped && hourly:
		case first.After(after):
			if next.IsZero() || first.Before(next) {
				return first
			}
			return next
		case frequent && next.IsZero() && last.After(after):
			next = last
		}
	}
	return next
}

// moments returns when a zone's clocks first and last show wall. If they skip it, that is when they jump.
func moments(wall time.Time, zone *time.Location) (first, last time.Time, skipped bool) {
	before, after := offset(wall.Add(-day), zone), offset(wall.Add(day), zone)
	first, last = wall.Add(-before), wall.Add(-after)
	switch early, late := offset(first, zone) == before, offset(last, zone) == after; {
	case early && late:
		return first, last, false
	case early:
		return first, first, false
	case late:
		return last, last, false
	default:
		jump, _ := first.In(zone).ZoneBounds()
		return jump, jump, true
	}
}

func offset(at time.Time, zone *time.Location) time.Duration {
	_, seconds := at.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}
