package timetable_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
)

// Among them they change by half an hour, an hour and two hours, at midnight, in both hemispheres, and not at all.
var zones = []string{
	"UTC", "Asia/Shanghai", "America/New_York", "Europe/Berlin", "Europe/Dublin", "America/Santiago", "America/Havana",
	"Africa/Cairo", "Africa/Casablanca", "Australia/Lord_Howe", "Pacific/Chatham", "Antarctica/Troll",
}

func parse(t *testing.T, text, zone string) timetable.Rule {
	t.Helper()
	r, err := timetable.Parse(text, zone)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNextRuns(t *testing.T) {
	const layout = "2006-01-02 15:04-07"
	for _, c := range []struct{ rule, after, want string }{
		{"30 2 * * *", "2026-03-07 12:00-05", "2026-03-08 03:00-04, 2026-03-09 02:30-04"},
		{"30 1 * * *", "2026-10-31 12:00-04", "2026-11-01 01:30-04, 2026-11-02 01:30-05"},
		{"30 1 * * *", "2026-11-01 01:10-05", "2026-11-02 01:30-05"},
		{"0,30 1 * * *", "2026-11-01 01:10-04", "2026-11-01 01:30-04, 2026-11-01 01:00-05, 2026-11-01 01:30-05, 2026-11-02 01:00-05"},
		{"@hourly", "2026-11-01 00:10-04", "2026-11-01 01:00-04, 2026-11-01 01:00-05, 2026-11-01 02:00-05"},
		{"15 * * * *", "2026-03-08 01:00-05", "2026-03-08 01:15-05, 2026-03-08 03:15-04"},
		{"0 9 13 * FRI", "2026-01-08 00:00-05", "2026-01-09 09:00-05, 2026-01-13 09:00-05"},
		{"0 9 * * 7", "2026-01-01 00:00-05", "2026-01-04 09:00-05"},
		{"0 9 L * *", "2026-02-01 00:00-05", "2026-02-28 09:00-05, 2026-03-31 09:00-04"},
		{"0 9 * * mon#1", "2026-02-01 00:00-05", "2026-02-02 09:00-05, 2026-03-02 09:00-05"},
		{"0 0 29 2 *", "2096-03-01 00:00-05", "2104-02-29 00:00-05"},
		{" ０　９，１８ ＊ * *\n", "2026-01-01 00:00-05", "2026-01-01 09:00-05, 2026-01-01 18:00-05"},
		{"@Every 24h", "2026-03-07 12:00-05", "2026-03-08 13:00-04"},
		{"@at 2026/3/8 2:30", "2026-01-01 00:00-05", "2026-03-08 03:00-04"},
		{"@at 2026-11-01T01:30", "2026-01-01 00:00-05", "2026-11-01 01:30-04"},
		{"@at 2026-06-01T09:00:00+08:00", "2026-01-01 00:00-05", "2026-05-31 21:00-04"},
	} {
		r := parse(t, c.rule, "America/New_York")
		after, err := time.Parse(layout, c.after)
		if err != nil {
			t.Fatal(err)
		}
		var runs []string
		for _, at := range r.Runs(r.Next(after), strings.Count(c.want, ",")+1) {
			runs = append(runs, at.Format(layout))
		}
		if got := strings.Join(runs, ", "); got != c.want {
			t.Errorf("%q after %s fires at %s, want %s", c.rule, c.after, got, c.want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for rule, cause := range map[string]string{
		"": "five fields", "0 0 9 * * *": "found 6", "61 * * * *": "61", "@reboot": "@daily",
		"0 0 31 4 *": "never", ", * * * *": "never", "@manual": "never",
		"@every 0s": "at least", "@every 1500ms": "whole number", "TZ=UTC @daily": "time zone",
		"@at 1/2/2030 9:00": "year first", "@at 2030-02-30 09:00": "no time", strings.Repeat("1,", 300): "limit",
	} {
		if _, err := timetable.Parse(rule, "UTC"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q in it", rule, err, cause)
		}
	}
	if _, err := timetable.Parse("@daily", "Local"); err == nil {
		t.Error("the zone Local, which differs between machines, was accepted")
	}
}

func TestTheMachinesZoneGoesByItsName(t *testing.T) {
	t.Setenv("TZ", "Asia/Shanghai")
	if zone := parse(t, "@daily", "").Zone().String(); zone != "Asia/Shanghai" {
		t.Errorf("the zone is %q", zone)
	}
}

func TestADailyRuleFiresOnceEachDay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, zone := range zones {
		for _, hour := range []int{0, 1, 2, 3, 4, 12, 23} { // the clocks change at night
			minute, year := random.IntN(60), 2024+random.IntN(20)
			r := parse(t, fmt.Sprintf("%d %d * * *", minute, hour), zone)
			for day, at := range r.Runs(r.Next(time.Date(year, 1, 1, 0, 0, -1, 0, r.Zone())), 400) {
				want := time.Date(year, 1, 1+day, hour, minute, 0, 0, time.UTC).Format(time.DateTime)
				if before := at.Add(-time.Second).Format(time.DateTime); before >= want || at.Format(time.DateTime) < want {
					t.Fatalf("%s in %s: run %d is at %s, which is not when the clock reaches %s", r, zone, day, at, want)
				}
			}
		}
	}
}

func TestAFrequentRuleKeepsItsPaceThroughEachChange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, zone := range zones {
		r := parse(t, "*/15 * * * *", zone)
		location, err := time.LoadLocation(zone)
		if err != nil {
			t.Fatal(err)
		}
		for at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() == 2026; at = at.Add(15 * time.Minute) {
			if began, ends := at.In(location).ZoneBounds(); at.Sub(began) > 48*time.Hour && (ends.IsZero() || ends.Sub(at) > 48*time.Hour) && at.YearDay() > 1 {
				continue
			}
			after := at.Add(-1 - time.Duration(random.Int64N(int64(15*time.Minute))))
			if got := r.Next(after); !got.Equal(at) {
				t.Fatalf("in %s, the run after %s is %s, want %s", zone, after, got, at)
			}
		}
	}
}

func TestAdvanceCountsWhatWasMissed(t *testing.T) {
	const year = 365 * 24 * time.Hour
	due := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		rule       string
		late, next time.Duration
		missed     int64
	}{
		{"@every 90s", time.Second, 90 * time.Second, 0},
		{"@every 90s", 180 * time.Second, 270 * time.Second, 2},
		{"@every 1s", year, year + time.Second, 31_536_000},
		{"@daily", year, year + 24*time.Hour, 365},
		{"* * * * *", year, year + time.Minute, 100_000},
	} {
		if next, missed := parse(t, c.rule, "UTC").Advance(due, due.Add(c.late)); next.Sub(due) != c.next || missed != c.missed {
			t.Errorf("%q, %s late: next after %s with %d missed, want %s and %d", c.rule, c.late, next.Sub(due), missed, c.next, c.missed)
		}
	}
}

func FuzzAnAcceptedRuleMovesForward(f *testing.F) {
	for i, rule := range []string{"*/7 22-2 1,L nov-feb fri#2", "0 0 29 2 *", "@every 1h30m", "@weekly", "@at 2030-01-31 09:00"} {
		f.Add(rule, uint8(i), uint32(1_793_510_000))
	}
	f.Fuzz(func(t *testing.T, text string, zone uint8, seconds uint32) {
		r, err := timetable.Parse(text, zones[int(zone)%len(zones)])
		if err != nil {
			return
		}
		stored, after := parse(t, r.String(), r.Zone().String()), time.Unix(int64(seconds), 0)
		for range 3 {
			next := r.Next(after)
			if next.IsZero() && strings.HasPrefix(r.String(), timetable.OneOff) {
				return
			}
			if !next.After(after) || !next.Equal(stored.Next(after)) {
				t.Fatalf("%q after %s fires at %s, and once stored at %s", text, after, next, stored.Next(after))
			}
			after = next
		}
	})
}
