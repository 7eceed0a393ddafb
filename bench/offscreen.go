package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/script"
)

//go:embed offscreen.user.js
var offscreenScript []byte

func benchmarkOffscreen(ctx context.Context, l *lab) error {
	contenders := []contender{l.library("Feedwright, offscreen", offscreenScript), l.peer("Playwright"), l.peer("Puppeteer")}
	laps, err := race(ctx, l.rounds, warmUpTasks+l.tasks, contenders)
	if err != nil {
		return err
	}

	printHeader("", "tasks a second", "Feedwright's rate")
	for i, c := range contenders {
		rate := sample(laps[i], lap.tasksPerSecond)
		printRow(c.name, rate.format(1), sample(laps[0], lap.tasksPerSecond).relativeTo(rate))
	}
	return nil
}

// library is the contender that runs a script through the Go API, with no database.
func (l *lab) library(name string, source []byte) contender {
	return contender{name, func(ctx context.Context, ids []string, deliver func(product)) error {
		return l.readInProcess(ctx, source, ids, deliver)
	}}
}

func (l *lab) readInProcess(ctx context.Context, source []byte, ids []string, deliver func(product)) (err error) {
	s, err := script.Parse(source)
	if err != nil {
		return err
	}
	ex, err := executor.New(executor.Config{Browser: l.browser, HostMap: map[string]string{demoshop.Host: l.site}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ex.Close()) }()

	for _, id := range ids {
		call, err := s.Bind("", fmt.Appendf(nil, `{"productId":%q}`, id), nil)
		if err != nil {
			return err
		}
		result, err := ex.Run(ctx, call, executor.Options{})
		if err != nil {
			return err
		}
		var p product
		if err := json.Unmarshal(result.Data, &p); err != nil {
			return err
		}
		deliver(p)
	}
	return nil
}
