package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// warmUpTasks begin every run that measures a rate, and are not timed.
const warmUpTasks = 10

// product is what every contender reads from the product page.
type product struct {
	ID, Title, Colour string
	Price             float64
	Stock             int
}

// A contender starts a browser, delivers the products one at a time and in order, and closes the browser.
type contender struct {
	name string
	read func(ctx context.Context, ids []string, deliver func(product)) error
}

// A lap is the timing of one run of a contender, from its start.
type lap struct {
	results []time.Duration
	end     time.Duration
	// cpuPerTask and megabytes are those of the contender's processes, in a run that measures a rate.
	cpuPerTask time.Duration
	megabytes  float64
}

func (l lap) tasksPerSecond() float64 {
	elapsed := l.results[len(l.results)-1] - l.results[warmUpTasks-1]
	return float64(len(l.results)-warmUpTasks) / elapsed.Seconds()
}

// race returns each contender's laps. They take turns, and a different one goes
// first each round, so that a change in the machine's load falls on all alike.
// Round 0 fills the disk cache and is not kept.
func race(ctx context.Context, rounds, tasks int, contenders []contender) ([][]lap, error) {
	laps := make([][]lap, len(contenders))
	for round := range rounds + 1 {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			fmt.Fprintf(os.Stderr, "round %d of %d: %s\n", round, rounds, contenders[i].name)
			timed, err := contenders[i].runLap(ctx, productIDs(round*tasks+1, tasks))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", contenders[i].name, err)
			}
			if round > 0 {
				laps[i] = append(laps[i], timed)
			}
		}
	}
	return laps, nil
}

func (c contender) runLap(ctx context.Context, ids []string) (lap, error) {
	var timed lap
	var products []product
	var warm time.Duration
	var sampling sync.WaitGroup
	// The last sample comes a few tasks before the end, while every process is still there.
	last := len(ids) - 5
	start := time.Now()
	err := c.read(ctx, ids, func(p product) {
		timed.results = append(timed.results, time.Since(start))
		switch products = append(products, p); {
		case last <= warmUpTasks:
		case len(products) == warmUpTasks:
			warm = descendants(os.Getpid()).cpu()
		case len(products) == last:
			tree := descendants(os.Getpid())
			timed.cpuPerTask = (tree.cpu() - warm) / time.Duration(last-warmUpTasks)
			sampling.Go(func() { timed.megabytes = tree.megabytes() })
		}
	})
	timed.end = time.Since(start)
	sampling.Wait()
	if err != nil {
		return lap{}, err
	}
	return timed, check(ids, products)
}

func productIDs(first, count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = "A" + strconv.Itoa(first+i)
	}
	return ids
}

// check compares every field of every result with the shop's catalogue.
func check(ids []string, products []product) error {
	if len(products) != len(ids) {
		return fmt.Errorf("%d results for %d tasks", len(products), len(ids))
	}
	for i, id := range ids {
		p, _ := demoshop.Find(id)
		if want := (product{id, p.Title, p.Colour, float64(p.Price) / 100, p.Stock}); products[i] != want {
			return fmt.Errorf("read %+v, but the shop has %+v", products[i], want)
		}
	}
	return nil
}
