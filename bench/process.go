package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// interruptible returns a command that gets to close its browser when ctx ends.
func interruptible(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// readReports runs cmd, and delivers the data of each JSON report as soon as it is printed.
func readReports(cmd *exec.Cmd, deliver func(product)) error {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err = decodeReports(stdout, deliver); err != nil {
		err = errors.Join(err, cmd.Cancel(), stdout.Close())
	}
	if err := errors.Join(err, cmd.Wait()); err != nil {
		return fmt.Errorf("%w\n%s", err, &stderr)
	}
	return nil
}

func decodeReports(stream io.Reader, deliver func(product)) error {
	for reports := json.NewDecoder(stream); reports.More(); {
		var report struct {
			Data  product
			Error json.RawMessage
		}
		if err := reports.Decode(&report); err != nil {
			return err
		}
		if report.Error != nil {
			return fmt.Errorf("a task failed: %s", report.Error)
		}
		deliver(report.Data)
	}
	return nil
}

// residentMB is the memory of one process, without its children.
func residentMB(ctx context.Context, pid int) (float64, error) {
	output, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("ps: %w", err)
	}
	kibibytes, err := strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
	return kibibytes * 1024 / 1e6, err
}
