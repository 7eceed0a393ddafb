package console

import "github.com/feedwright/feedwright/internal/app/runner"

// chart has a bar of outcomes and a bar of duration for each day.
type chart struct {
	Bars      []bar
	MostTasks int
	LongestMs int64
}

// bar holds percentages of the chart's width and height. A top is measured from above, as in SVG.
type bar struct {
	runner.Day
	Left, Width                          float64
	SucceededTop, FailedTop, DurationTop float64
}

// SucceededHeight and the two others are the heights that go with the tops.
func (b bar) SucceededHeight() float64 { return 100 - b.SucceededTop }
func (b bar) FailedHeight() float64    { return b.SucceededTop - b.FailedTop }
func (b bar) DurationHeight() float64  { return 100 - b.DurationTop }

func newChart(days []runner.Day) (c chart) {
	for _, day := range days {
		c.MostTasks, c.LongestMs = max(c.MostTasks, day.Succeeded+day.Failed), max(c.LongestMs, day.MeanMs())
	}
	slot := 100 / float64(len(days))
	for i, day := range days {
		b := bar{Day: day, Left: slot * (float64(i) + 0.15), Width: slot * 0.7}
		b.SucceededTop = 100 - height(day.Succeeded, c.MostTasks)
		b.FailedTop = b.SucceededTop - height(day.Failed, c.MostTasks)
		b.DurationTop = 100 - height(day.MeanMs(), c.LongestMs)
		c.Bars = append(c.Bars, b)
	}
	return c
}

// height keeps one failure among thousands visible.
func height[N int | int64](n, most N) float64 {
	const least = 2
	if n == 0 {
		return 0
	}
	return least + (100-2*least)*float64(n)/float64(most)
}
