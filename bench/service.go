package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

func benchmarkService(ctx context.Context, l *lab) (err error) {
	if err := errors.Join(l.install(ctx, "examples/product.user.js"), l.install(ctx, offscreenScript)); err != nil {
		return err
	}
	s, err := l.serve(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()

	added, err := s.overhead(ctx, "Demo shop: product", l.tasks)
	if err != nil {
		return err
	}
	fmt.Printf("From submission to result, the service adds %s ms to the task's own time.\n", added.format(0))
	if err := s.flood(ctx, l.scratch, "Benchmark: product, offscreen", 100*l.tasks); err != nil {
		return err
	}

	time.Sleep(70 * time.Second) // the browser is kept for a minute
	const watched = 30 * time.Second
	before, _ := readProcess(s.cmd.Process.Pid)
	time.Sleep(watched)
	after, _ := readProcess(s.cmd.Process.Pid)
	fmt.Printf("Idle, it uses %.1f%% of a core, and has %d other processes.\n", 100*(after.cpu-before.cpu).Seconds()/watched.Seconds(), len(descendants(after.pid)))
	return nil
}

func (s *server) overhead(ctx context.Context, script string, tasks int) (added samples, err error) {
	for i, product := range productIDs(1, warmUpTasks+tasks) {
		time.Sleep(rand.N(100 * time.Millisecond)) // or each submission would meet the queue's polling at the same moment
		start := time.Now()
		id, err := s.submit(ctx, script, product, "")
		if err != nil {
			return nil, err
		}
		report, err := s.await(ctx, id)
		if i >= warmUpTasks {
			added = append(added, time.Since(start).Seconds()*1000-float64(report.DurationMs))
		}
		if err = errors.Join(err, checkReport(product, report)); err != nil {
			return nil, err
		}
	}
	return added, nil
}

// flood has 50 clients submit tasks, every tenth twice with one key, and checks each result.
func (s *server) flood(ctx context.Context, home, script string, tasks int) error {
	products, ids := productIDs(1, tasks), make([]string, tasks)
	var clients errgroup.Group
	clients.SetLimit(50)
	start := time.Now()
	for i, product := range products {
		clients.Go(func() (err error) {
			if ids[i], err = s.submit(ctx, script, product, product); err != nil || i%10 != 0 {
				return err
			}
			if again, err := s.submit(ctx, script, product, product); again != ids[i] {
				return errors.Join(err, fmt.Errorf("%s became two tasks", product))
			}
			return nil
		})
	}
	if err := clients.Wait(); err != nil {
		return err
	}
	accepted := time.Since(start)
	for i, id := range ids {
		report, err := s.await(ctx, id)
		if err = errors.Join(err, checkReport(products[i], report)); err != nil {
			return err
		}
	}
	took := time.Since(start)
	stored, err := countTasks(ctx, home, script)
	if err != nil {
		return err
	}
	fmt.Printf("%d submissions from 50 clients were accepted in %.0f s and had all succeeded after %.0f s; the history holds %d.\n",
		tasks, accepted.Seconds(), took.Seconds(), stored)
	return nil
}

func checkReport(id string, report task.Report) error {
	var p product
	if err := json.Unmarshal(report.Data, &p); err != nil {
		return fmt.Errorf("%s is %s: %s", id, report.Status, report.Summary().Message)
	}
	return check([]string{id}, []product{p})
}

func countTasks(ctx context.Context, home, script string) (int, error) {
	s, err := store.Open(ctx, store.Config{Home: home})
	if err != nil {
		return 0, err
	}
	defer s.Close()
	tasks, err := s.Tasks(ctx, store.TaskFilter{Script: script, Limit: math.MaxInt32})
	return len(tasks), err
}
