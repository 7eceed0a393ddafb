package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const (
	reportToolName = "get_report"
	// maxWait is below the minute after which clients give up.
	maxWait = 50 * time.Second
	// firstVersionWithLinks is the protocol version before which clients reject a resource link.
	firstVersionWithLinks = "2025-06-18"
)

var errNoTask = refusal.New("there is no such task: task_id must be one that a tool of this server returned, and old tasks are pruned")

func reportTool() *mcp.Tool {
	return &mcp.Tool{
		Name: reportToolName, Title: "Get a task's report",
		Description: "Gets the state and the result of a task that another tool of this server started. " +
			"While status is queued or running, call it again with wait_seconds; do not start the task again. " +
			"When it is succeeded, the result is in message, public_report, links and files (each file's uri is a resource); when failed, error says why. " +
			"A large public_report comes in pages, as note then explains.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
		InputSchema: json.RawMessage(`{"type":"object","required":["task_id"],"additionalProperties":false,"properties":{
			"task_id":{"type":"string","description":"The task_id that the tool returned."},
			"wait_seconds":{"type":"number","minimum":0,"description":"How long to wait for the task to end; the answer comes as soon as it does. Default 0. More than 50 counts as 50."},
			"page":{"type":"integer","minimum":1,"description":"Which page of a large public_report to get. Default 1."}}}`),
	}
}

type reportArguments struct {
	TaskID      string  `json:"task_id"`
	WaitSeconds float64 `json:"wait_seconds"`
	Page        int     `json:"page"`
}

func parseReportArguments(text json.RawMessage) (args reportArguments, err error) {
	if !decodeArguments(text, &args) || args.TaskID == "" || args.WaitSeconds < 0 || args.Page < 0 {
		return args, refusal.New("get_report takes task_id (a string, required), wait_seconds (a number from 0) and page (an integer from 1), and nothing else")
	}
	return args, nil
}

// report is all that a client may see of a task: no input, variables, logs, stack or evidence.
type report struct {
	ticket
	// Note tells the model what to do next, and what was left out.
	Note         string             `json:"note,omitempty"`
	Progress     *executor.Progress `json:"progress,omitempty"`
	Message      string             `json:"message"`
	Error        *failure           `json:"error,omitempty"`
	PublicReport json.RawMessage    `json:"public_report,omitempty"`
	paging
	Links task.List[script.Link] `json:"links"`
	Files task.List[file]        `json:"files"`
}

type failure struct {
	Code    script.Code `json:"code"`
	Message string      `json:"message"`
	// Line and Stack are for a script's author only.
	Line  int    `json:"line,omitempty"`
	Stack string `json:"stack,omitempty"`
}

type file struct {
	Name   string `json:"name"`
	Format string `json:"format,omitempty"`
	Size   int    `json:"size"`
	URI    string `json:"uri"`
}

func publicPart(t *task.Report) *report {
	r := &report{ticket: ticket{t.TaskID, t.Status}, Progress: t.Progress, Message: t.Message, PublicReport: t.Data, Links: t.Links}
	if t.Error != nil {
		r.Error = &failure{Code: t.Error.Code, Message: t.Error.Message}
	}
	for i, f := range t.Files {
		r.Files = append(r.Files, file{f.Name, f.Format, f.Size, fileURI(t.TaskID, i+1)})
	}
	return r
}

func (r *report) note(format string, args ...any) {
	r.Note = strings.TrimSpace(r.Note + " " + fmt.Sprintf(format, args...))
}

func (s *Server) getReport(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	r, err := s.report(ctx, req.Params.Arguments)
	if store.IsNotFound(err) {
		err = errNoTask
	}
	if err != nil {
		return s.refuse(err), nil
	}
	result, err := answer(r)
	if err == nil && req.ProtocolVersion() >= firstVersionWithLinks {
		for _, f := range r.Files {
			result.Content = append(result.Content, &mcp.ResourceLink{URI: f.URI, Name: f.Name, Size: new(int64(f.Size))})
		}
	}
	return result, err
}

func (s *Server) report(ctx context.Context, arguments json.RawMessage) (*report, error) {
	args, err := parseReportArguments(arguments)
	if err != nil {
		return nil, err
	}
	wait := time.Duration(min(args.WaitSeconds, maxWait.Seconds()) * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, min(wait+4*queryTimeout, maxWait+queryTimeout))
	defer cancel()
	t, err := s.await(ctx, args.TaskID, wait)
	if err != nil {
		return nil, err
	}
	r := publicPart(t)
	if t.Status == task.Queued {
		why, err := s.config.App.Runner.WhyQueued(ctx, t.Header, s.config.StandIn)
		if err != nil {
			return nil, err
		}
		r.note("The task has not begun: %s.", explainWait(why, t.Profile))
	}
	if !t.Status.Ended() {
		r.note("Call get_report again, with wait_seconds.")
		return r, nil
	}
	return r, r.shorten(cmp.Or(args.Page, 1))
}

// await gives the task as it stands if the server stops meanwhile.
func (s *Server) await(ctx context.Context, id string, wait time.Duration) (*task.Report, error) {
	summary, err := s.config.App.Publishing.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	if summary.Status == task.Queued && s.config.StandIn != nil {
		s.config.StandIn.Adopt(id)
	}
	waiting, done := s.whileWaiting(ctx)
	defer done()
	t, err := s.config.App.Runner.Await(waiting, id, wait)
	if err != nil && s.waits.Err() != nil {
		return s.config.App.Runner.Report(ctx, id)
	}
	return t, err
}

// explainWait leaves out a pause's own reason, which quotes a task that may not be the asker's.
func explainWait(why runner.Wait, profile string) string {
	switch why {
	case runner.WaitsForProfile:
		return fmt.Sprintf("its profile is paused, since the site has blocked several tasks in a row. The user must log in again, or run 'feedwright profile resume %s'", profile)
	case runner.WaitsForWorker:
		return "no process runs tasks. The user must start 'feedwright worker'"
	default:
		return "it waits for its turn"
	}
}
