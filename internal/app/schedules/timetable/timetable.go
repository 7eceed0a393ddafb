// Package timetable says when a schedule's rule fires.
package timetable

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/netresearch/go-cron"
	"golang.org/x/text/width"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

const (
	// OneOff, followed by a date and a time, is the rule that fires once.
	OneOff = "@at "
	// maxCounted bounds the work of counting a cron rule's runs.
	maxCounted = 100_000
	maxLength  = 500
	examples   = `write five fields (minute, hour, day, month, weekday) such as "30 9 * * mon-fri", or "@daily", or "@every 90s"`
)

// The rarest day, such as a fifth Monday in February, comes once in 40 years.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom | cron.Extended).
	WithMaxSearchYears(41)

// Rule is a cron rule, an interval or one time.
type Rule struct {
	text string
	zone *time.Location

	// One of these is set.
	cron  *cron.SpecSchedule
	every time.Duration
	once  time.Time
}

// Parse reads a rule whose times are those of the zone with an IANA name. "" is this machine's zone.
func Parse(text, zone string) (Rule, error) {
	if len(text) > maxLength {
		return Rule{}, refusal.Errorf("the rule is longer than the limit of %d bytes", maxLength)
	}
	location, err := loadZone(zone)
	if err != nil {
		return Rule{}, refusal.Mark(err)
	}
	// A Chinese keyboard types full-width digits and punctuation.
	r := Rule{text: strings.Join(strings.Fields(width.Fold.String(text)), " "), zone: location}
	if when, ok := strings.CutPrefix(r.text+" ", OneOff); ok {
		r.once, err = parseTime(strings.TrimSpace(when), location)
	} else if err = r.parseRepeating(); err != nil {
		err = fmt.Errorf("the rule %q: %w", r.text, err)
	}
	return r, refusal.Mark(err)
}

func (r *Rule) parseRepeating() error {
	if strings.Contains(r.text, "TZ=") {
		return refusal.Settingf("timezone", "give the time zone separately, not in the rule")
	}
	parsed, err := parser.Parse(strings.ToLower(r.text))
	if err != nil {
		return fmt.Errorf("%w; %s", err, examples)
	}
	switch parsed := parsed.(type) {
	case cron.ConstantDelaySchedule:
		// The parser drops a fraction in silence.
		if typed, _ := time.ParseDuration(strings.ToLower(strings.Fields(r.text)[1])); typed != parsed.Delay {
			return errors.New("an interval is a whole number of seconds")
		}
		r.every = parsed.Delay
		return nil
	case *cron.SpecSchedule:
		if parsed.Minute != 0 && parsed.Hour != 0 && !parsed.Next(time.Unix(0, 0).UTC()).IsZero() {
			r.cron = parsed
			return nil
		}
	}
	return errors.New("it never fires: name a time of day and a date that exist")
}

func parseTime(text string, zone *time.Location) (time.Time, error) {
	plain := strings.NewReplacer("/", "-", "T", " ").Replace(text)
	for _, layout := range []string{"2006-1-2 15:04", "2006-1-2 15:04:05"} {
		if wall, err := time.Parse(layout, plain); err == nil {
			first, _, _ := moments(wall, zone)
			return first.Truncate(time.Second), nil
		}
		if at, err := time.Parse(layout+"Z07:00", plain); err == nil {
			return at.Truncate(time.Second), nil
		}
	}
	return time.Time{}, fmt.Errorf(`%q is no time: write a date with its year first and a time of day, such as "2030-01-31 09:00"`, text)
}

// String is the rule as it was written, tidied.
func (r Rule) String() string { return r.text }

// Zone is the rule's time zone.
func (r Rule) Zone() *time.Location { return r.zone }

// Next returns the first run after a time, from which an interval counts. It is zero if there is none.
func (r Rule) Next(after time.Time) time.Time {
	switch {
	case r.cron != nil:
		return r.nextByClock(after).In(r.zone)
	case r.every > 0:
		return after.Add(r.every).In(r.zone)
	case r.once.After(after):
		return r.once.In(r.zone)
	default:
		return time.Time{}
	}
}

// Runs returns up to n runs, of which first is the first.
func (r Rule) Runs(first time.Time, n int) []time.Time {
	runs := []time.Time{}
	for at := first; !at.IsZero() && len(runs) < n; at = r.Next(at) {
		runs = append(runs, at.In(r.zone))
	}
	return runs
}

// Advance takes a run that is due. It returns the first run after now, and how many more came due in between.
func (r Rule) Advance(due, now time.Time) (next time.Time, missed int64) {
	if r.every > 0 {
		periods := now.Sub(due).Truncate(r.every)
		return r.Next(due.Add(periods)), int64(periods / r.every)
	}
	for next = r.Next(due); !next.IsZero() && !next.After(now); next = r.Next(next) {
		if missed++; missed == maxCounted {
			return r.Next(now), missed
		}
	}
	return next, missed
}
