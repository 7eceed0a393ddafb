package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/task"
)

// Metrics counts what this process does. No label takes a value that a client or a script chooses.
type Metrics struct {
	registry                    *prometheus.Registry
	tasks, requests             *prometheus.CounterVec
	taskSeconds, requestSeconds *prometheus.HistogramVec
}

// NewMetrics returns metrics for one [API].
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &Metrics{
		registry: registry,
		tasks: add.NewCounterVec(prometheus.CounterOpts{
			Name: "feedwright_tasks_ended_total", Help: "Tasks that this process has run, by status and error code.",
		}, []string{"status", "code"}),
		taskSeconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "feedwright_task_duration_seconds", Help: "How long this process's tasks ran.",
			Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120, 300},
		}, []string{"status"}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "feedwright_http_requests_total", Help: "HTTP requests, by route and status.",
		}, []string{"route", "status"}),
		requestSeconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "feedwright_http_request_duration_seconds", Help: "How long HTTP requests took, waits included.",
		}, []string{"route"}),
	}
}

// TaskEnded is for [app.ServiceConfig.OnEnd].
func (m *Metrics) TaskEnded(s task.Summary) {
	m.tasks.WithLabelValues(string(s.Status), string(s.ErrorCode)).Inc()
	m.taskSeconds.WithLabelValues(string(s.Status)).Observe(float64(s.DurationMs) / 1000)
}

func (m *Metrics) answered(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestSeconds.WithLabelValues(route).Observe(took.Seconds())
}

func (m *Metrics) handler(a *app.App) http.Handler {
	shared := prometheus.NewRegistry()
	shared.MustRegister(sharedState{a})
	return promhttp.HandlerFor(prometheus.Gatherers{m.registry, shared}, promhttp.HandlerOpts{})
}

var (
	workerLabels = []string{"worker", "kind", "host"}

	databaseUp    = prometheus.NewDesc("feedwright_database_up", "Whether the database answered this scrape.", nil, nil)
	tasksQueued   = prometheus.NewDesc("feedwright_tasks_queued", "Tasks that wait.", nil, nil)
	tasksRunning  = prometheus.NewDesc("feedwright_tasks_running", "Tasks that run, in any process.", nil, nil)
	workersAlive  = prometheus.NewDesc("feedwright_workers", "Processes that serve the queue and are alive.", nil, nil)
	workerRunning = prometheus.NewDesc("feedwright_worker_tasks_running", "Tasks that a worker runs.", workerLabels, nil)
	workerSlots   = prometheus.NewDesc("feedwright_worker_concurrency", "Tasks that a worker may run at once.", workerLabels, nil)
	workerSeen    = prometheus.NewDesc("feedwright_worker_last_heartbeat_timestamp_seconds", "A worker's last heartbeat.", workerLabels, nil)
	workerBrowser = prometheus.NewDesc("feedwright_worker_browser_up", "Whether a live worker's browser started at the last attempt.", workerLabels, nil)
)

// sharedState reads from the database, at each scrape, what all processes have in common.
type sharedState struct{ app *app.App }

func (sharedState) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{databaseUp, tasksQueued, tasksRunning, workersAlive, workerRunning, workerSlots, workerSeen, workerBrowser} {
		out <- desc
	}
}

func (s sharedState) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	gauge := func(desc *prometheus.Desc, value int64, labels ...string) {
		metric, err := prometheus.NewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(desc, err)
		}
		out <- metric
	}
	queued, queuedErr := s.app.Runner.CountTasks(ctx, task.Queued)
	running, runningErr := s.app.Runner.CountTasks(ctx, task.Running)
	workers, workersErr := s.app.Runner.Workers(ctx)
	if queuedErr != nil || runningErr != nil || workersErr != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	gauge(tasksQueued, int64(queued))
	gauge(tasksRunning, int64(running))
	var alive int64
	for _, w := range workers {
		if w.Alive {
			alive++
		}
		gauge(workerRunning, int64(w.Running), w.ID, w.Kind, w.Host)
		gauge(workerSlots, int64(w.Concurrency), w.ID, w.Kind, w.Host)
		gauge(workerSeen, w.SeenAt.Unix(), w.ID, w.Kind, w.Host)
		if w.Alive && w.BrowserError != "" {
			gauge(workerBrowser, 0, w.ID, w.Kind, w.Host)
		} else if w.Alive && w.Browser != "" {
			gauge(workerBrowser, 1, w.ID, w.Kind, w.Host)
		}
	}
	gauge(workersAlive, alive)
}
