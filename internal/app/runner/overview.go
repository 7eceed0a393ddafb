package runner

import (
	"context"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

// Day is how the tasks that were created on one day have ended.
type Day struct {
	Start             time.Time
	Succeeded, Failed int
	TotalMs           int64
}

// MeanMs is the mean duration of the day's tasks.
func (d Day) MeanMs() int64 { return d.TotalMs / int64(max(1, d.Succeeded+d.Failed)) }

// Days returns the last n days of a time zone, today last.
func (r *Runner) Days(ctx context.Context, n int, zone *time.Location) ([]Day, error) {
	year, month, today := time.Now().In(zone).Date()
	days := make([]Day, n)
	for i := range days {
		days[i].Start = time.Date(year, month, today-(n-1-i), 0, 0, 0, 0, zone)
	}
	tallies, err := r.history.Tallies(ctx, days[0].Start)
	for _, tally := range tallies {
		i, exact := slices.BinarySearchFunc(days, tally.Quarter, func(d Day, t time.Time) int { return d.Start.Compare(t) })
		if !exact {
			i = max(0, i-1)
		}
		if days[i].TotalMs += tally.DurationMs; tally.Status == task.Succeeded {
			days[i].Succeeded += tally.Tasks
		} else {
			days[i].Failed += tally.Tasks
		}
	}
	return days, err
}
