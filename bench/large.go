package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

const (
	largeScript = "bench/large.user.js"
	largeSize   = 60 << 20
	// largeCeiling is the most that a process may take for such a result, in MiB.
	largeCeiling = 5 * largeSize >> 20
)

// A shape is a result that repeats unit in one place, as large.user.js builds it.
type shape struct {
	name, place, unit string
	// unitSize is what each repeat adds to the result's JSON.
	unitSize int
}

var shapes = []shape{
	{"one string", "text", "0123456789abcdef", 16},
	{"small records", "records", "Desk lamp", 48},
	{"Chinese with quotes", "text", `他说 "台灯很好用"。`, 29},
	{"a text file", "file", "A1,台灯,12.5\n", 16},
	{"a binary file", "binary", "binary\x00file\x01", 16},
	{"a message", "message", "The lamp is on.", 15},
}

func (s shape) count() int { return largeSize / s.unitSize }

func (s shape) input() string {
	encoded, _ := json.Marshal(map[string]any{"place": s.place, "unit": s.unit, "count": s.count()}) // text and a number always encode
	return string(encoded)
}

func benchmarkLarge(ctx context.Context, l *lab) error {
	if err := l.install(ctx, largeScript); err != nil {
		return err
	}
	fmt.Printf("Peak resident memory in MiB for a result of %d MiB, without the browser. Each is one run.\n\n", largeSize>>20)
	printHeader("result", "`run`", "`run --json`", "meets its schema", "breaks its schema", "`task show`", "`task show --json`", "`serve`, read by the API", "and sent to a webhook")
	var highest int
	for _, s := range shapes {
		peaks, err := l.largePeaks(ctx, s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		highest = max(highest, slices.Max(peaks))
		printRow(append([]string{s.name}, strings.Fields(strings.Trim(fmt.Sprint(peaks), "[]"))...)...)
	}
	if highest >= largeCeiling {
		return fmt.Errorf("a process took %d MiB, and the ceiling is %d", highest, largeCeiling)
	}
	return nil
}

func (l *lab) largePeaks(ctx context.Context, s shape) (peaks []int, err error) {
	out := filepath.Join(l.scratch, "out")
	run := func(tool string) []string {
		return slices.Concat([]string{"run", "Large", "--tool", tool, "--input", s.input()}, l.browserFlags())
	}
	var latest task.Report
	measure := func(args []string, asJSON bool, warnings int) {
		if err != nil {
			return
		}
		printed, peak, failed := l.watchPeak(ctx, append(args, "--out", out), asJSON)
		file, _ := os.ReadFile(filepath.Join(out, "large")) // the check misses it
		if failed == nil && asJSON {
			latest, failed = s.checkReport(printed, file, warnings)
		} else if failed == nil {
			failed = s.checkRepeats(append(printed, file...))
		}
		if peaks, err = append(peaks, peak), errors.Join(failed, os.RemoveAll(out)); err != nil {
			err = fmt.Errorf("%q: %w", args, err)
		}
	}
	measure(run("plain"), false, 0)
	measure(run("plain"), true, 0)
	measure(run("meets"), true, 0)
	measure(run("breaks"), true, 1)
	measure([]string{"task", "show", latest.TaskID}, false, 1)
	measure([]string{"task", "show", latest.TaskID}, true, 1)
	if err != nil {
		return nil, err
	}
	served, err := l.servedPeak(ctx, s, func() error { return nil })
	if err != nil {
		return nil, fmt.Errorf("the API: %w", err)
	}
	sent, err := l.webhookPeak(ctx, s)
	if err != nil {
		return nil, fmt.Errorf("the webhook: %w", err)
	}
	return append(peaks, served, sent), nil
}

// watchPeak reads the peak until the command ends. The figure that the system gives afterwards may be the browser's.
func (l *lab) watchPeak(ctx context.Context, args []string, asJSON bool) (printed []byte, peak int, err error) {
	var stdout, stderr bytes.Buffer
	cmd := l.command(ctx, args...)
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return arg == "--json" && !asJSON })
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return nil, 0, err
	}
	for latest := peakMiB(cmd.Process.Pid); latest > 0; latest = peakMiB(cmd.Process.Pid) {
		peak = latest
		time.Sleep(2 * time.Millisecond)
	}
	if err := cmd.Wait(); err != nil {
		return nil, 0, fmt.Errorf("%w\n%.2000s", err, &stderr)
	}
	if peak == 0 {
		return nil, 0, errors.New("this benchmark needs Linux's /proc")
	}
	return stdout.Bytes(), peak, nil
}

// peakMiB is zero for a process that has ended.
func peakMiB(pid int) (peak int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nVmHWM:")
	_, _ = fmt.Sscan(rest, &peak)
	return (peak + 1023) >> 10
}

// servedPeak has a new server run the task, reads the result through the API, and then calls finish.
func (l *lab) servedPeak(ctx context.Context, s shape, finish func() error) (peak int, err error) {
	server, err := l.serve(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.stop()) }()
	queued, err := server.report(ctx, http.MethodPost, "/api/v1/tasks", "", fmt.Appendf(nil, `{"script":"Large","tool":"plain","input":%s}`, s.input()))
	if err != nil {
		return 0, err
	}
	path := "/api/v1/tasks/" + queued.TaskID
	answer, err := server.request(ctx, http.MethodGet, path+"?wait=5m", "", nil)
	if err != nil {
		return 0, err
	}
	file, _ := server.request(ctx, http.MethodGet, path+"/files/0", "", nil) // the check misses it
	if _, err := s.checkReport(answer, file, 0); err != nil {
		return 0, err
	}
	err = finish()
	return peakMiB(server.cmd.Process.Pid), err
}

func (l *lab) webhookPeak(ctx context.Context, s shape) (int, error) {
	bodies := make(chan []byte, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part of it fails the check
		select {
		case bodies <- body:
		default:
		}
	}))
	defer receiver.Close()
	if output, err := l.command(ctx, "notify", "add", "large", "--kind", "webhook", "--url", receiver.URL, "--secret", token).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w\n%s", err, output)
	}
	peak, err := l.servedPeak(ctx, s, func() error {
		select {
		case body := <-bodies:
			return s.checkWebhook(body)
		case <-time.After(time.Minute):
			return errors.New("nothing arrived within a minute")
		}
	})
	return peak, errors.Join(err, l.command(ctx, "notify", "remove", "large").Run())
}

func (s shape) checkWebhook(body []byte) error {
	var text struct{ Files []struct{ Content string } }
	var binary struct{ Files []struct{ Content []byte } }
	var file []byte
	if s.place == "binary" && json.Unmarshal(body, &binary) == nil && len(binary.Files) == 1 {
		file = binary.Files[0].Content
	} else if json.Unmarshal(body, &text) == nil && len(text.Files) == 1 {
		file = []byte(text.Files[0].Content)
	}
	_, err := s.checkReport(body, file, 0)
	return err
}

func (s shape) checkReport(encoded, file []byte, warnings int) (report task.Report, err error) {
	if err := json.Unmarshal(encoded, &report); err != nil {
		return report, err
	}
	if report.Status != task.Succeeded || len(report.Warnings) != warnings {
		return report, fmt.Errorf("the task is %s (%s), with the warnings %q", report.Status, report.Summary().Message, report.Warnings)
	}
	var data struct {
		Text    string
		Records []struct {
			ID    int
			Title string
		}
	}
	if err := json.Unmarshal(report.Data, &data); err != nil {
		return report, err
	}
	var whole strings.Builder
	whole.WriteString(data.Text + report.Message + string(file))
	for i, record := range data.Records {
		if record.ID != 1_000_000+i {
			return report, fmt.Errorf("record %d has the id %d", i, record.ID)
		}
		whole.WriteString(record.Title)
	}
	if whole.String() != strings.Repeat(s.unit, s.count()) {
		return report, errors.New("the result is not what the script returned")
	}
	return report, nil
}

func (s shape) checkRepeats(printed []byte) error {
	if found := bytes.Count(printed, []byte(s.unit)); found != s.count() {
		return fmt.Errorf("%q is there %d times, not %d", s.unit, found, s.count())
	}
	return nil
}
