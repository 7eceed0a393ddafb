package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/clip"
)

// schedulePage shows one page of a schedule's runs, and a chart of one number in them.
type schedulePage struct {
	Schedule schedules.Schedule
	Runs     []schedules.Run
	Older    string
	// Numbers names those that can be charted.
	Numbers []string
	Chart   *lineChart
}

// Waiting says whether the page will change by itself.
func (p schedulePage) Waiting() bool { return len(p.Runs) > 0 && !p.Runs[0].Compared }

func (c *Console) showSchedule(r *request) (err error) {
	var p schedulePage
	if p.Schedule, err = c.app.Schedules.Get(r.Context(), r.id()); err != nil {
		return err
	}
	r.localise(p.Schedule.ScriptID, &p.Schedule.Script)
	if p.Runs, err = c.app.Schedules.Runs(r.Context(), p.Schedule.ID, r.text("before"), pageSize); err != nil {
		return err
	}
	p.Older = r.olderPage(len(p.Runs), func() string { return p.Runs[len(p.Runs)-1].ID })
	all, err := c.app.Schedules.Series(r.Context(), p.Runs)
	if err != nil {
		return err
	}
	for _, series := range all {
		p.Numbers = append(p.Numbers, seriesName(series))
	}
	if len(all) > 0 {
		chosen := slices.Index(p.Numbers, r.text("number"))
		if chosen < 0 {
			chosen = max(0, slices.IndexFunc(all, func(s schedules.Series) bool { return hasMoved(s) && !p.Schedule.Ignores(s.Field) }))
		}
		p.Chart = newLineChart(all[chosen])
	}
	return r.render("schedule", cmp.Or(p.Schedule.Name, p.Schedule.Script), p)
}

func seriesName(s schedules.Series) string {
	return strings.Join(strings.Fields(s.Key+" "+s.Field), " ")
}

func hasMoved(s schedules.Series) bool {
	return slices.ContainsFunc(s.Points, func(p schedules.Point) bool { return p.Value != s.Points[0].Value })
}

// showRunChanges lists a run's changes, a page at a time.
func (c *Console) showRunChanges(r *request) error {
	const perPage = 1000
	all, err := c.app.Schedules.Changes(r.Context(), r.id(), r.PathValue("run"))
	if err != nil {
		return err
	}
	from, _ := strconv.Atoi(r.text("from")) // anything else is the first page
	from = min(max(from, 0), len(all))
	to := min(from+perPage, len(all))
	return r.render("run-changes", r.t("Changes"), struct {
		ScheduleID  string
		Changes     []changes.Change
		Next, Total int
	}{r.id(), all[from:to], to, len(all)})
}

// changedValue shows text without its quotes.
func changedValue(value json.RawMessage) string {
	const length = 200
	var text string
	if json.Unmarshal(value, &text) != nil || text == "" {
		text = string(value)
	}
	return clip.Ellipsis(text, length)
}

// lineChart places a series in percentages of the chart's width and height.
type lineChart struct {
	Name, Lowest, Highest string
	// Line is a list of points, as SVG writes them.
	Line        string
	Dots        []dot
	First, Last dot
}

type dot struct {
	schedules.Point
	X, Y float64
	Text string
}

func newLineChart(s schedules.Series) *lineChart {
	byValue := func(a, b schedules.Point) int { return cmp.Compare(a.Value, b.Value) }
	text := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	low, high := slices.MinFunc(s.Points, byValue).Value, slices.MaxFunc(s.Points, byValue).Value
	start := s.Points[0].At
	span := s.Points[len(s.Points)-1].At.Sub(start)
	c := &lineChart{Name: seriesName(s), Lowest: text(low), Highest: text(high)}
	for _, point := range s.Points {
		d := dot{Point: point, X: place(float64(point.At.Sub(start)), float64(span)), Y: 100 - place(point.Value-low, high-low), Text: text(point.Value)}
		c.Dots, c.Line = append(c.Dots, d), c.Line+fmt.Sprintf("%.2f,%.2f ", d.X, d.Y)
	}
	c.First, c.Last = c.Dots[0], c.Dots[len(c.Dots)-1]
	return c
}

// place leaves a margin, and puts a range of one value in the middle.
func place(offset, span float64) float64 {
	const margin = 5
	if span <= 0 {
		return 50
	}
	return margin + (100-2*margin)*offset/span
}
