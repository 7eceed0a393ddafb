package main

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/feedwright/feedwright/internal/demoshop"
)

func TestCheckRejectsWrongResults(t *testing.T) {
	t.Parallel()
	const lamp = `{"data":{"id":"A1","title":"Desk lamp","colour":"Persimmon","price":129.9,"stock":7}}`
	for output, right := range map[string]bool{
		lamp:                                     true,
		"":                                       false,
		lamp + lamp:                              false,
		lamp[:20]:                                false,
		strings.Replace(lamp, "129.9", "130", 1): false,
		`{"error":{"code":"timeout"},` + lamp[1:]: false,
	} {
		c := contender{"printer", func(_ context.Context, _ []string, deliver func(product)) error {
			return decodeReports(strings.NewReader(output), deliver)
		}}
		if _, err := c.runLap(t.Context(), []string{"A1"}); (err == nil) != right {
			t.Errorf("%s: got error %v", output, err)
		}
	}
}

func TestRaceTakesTurnsAndLeavesTheStartOutOfTheRate(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var turns []string
		steady := func(name string, perTask time.Duration) contender {
			return contender{name, func(_ context.Context, ids []string, deliver func(product)) error {
				turns = append(turns, name)
				time.Sleep(time.Minute)
				for _, id := range ids {
					time.Sleep(perTask)
					p, _ := demoshop.Find(id)
					deliver(product{id, p.Title, p.Colour, float64(p.Price) / 100, p.Stock})
				}
				return nil
			}}
		}
		laps, err := race(t.Context(), 2, warmUpTasks+4, []contender{steady("a", time.Second/4), steady("b", time.Second)})
		if err != nil {
			t.Fatal(err)
		}
		if want := []string{"a", "b", "b", "a", "a", "b"}; !slices.Equal(turns, want) {
			t.Errorf("turns %q, want %q", turns, want)
		}
		if got := sample(laps[0], lap.tasksPerSecond); !slices.Equal(got, samples{4, 4}) {
			t.Errorf("rates %v, want 4 in each of 2 rounds", got)
		}
	})
}

func TestSamples(t *testing.T) {
	t.Parallel()
	if got, want := (samples{9, 1, 2, 4}).format(1), "3.0 (1.0–9.0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
