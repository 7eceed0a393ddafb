package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
)

// refresh makes the SDK's list the catalog's. The SDK announces each change, so it is told of real ones only.
func (s *Server) refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	published, err := s.catalog.Tools(ctx)
	if err != nil {
		if !s.stale && !errors.Is(err, context.Canceled) {
			s.stale = true
			s.config.Log.Error("the list of MCP tools cannot be read, and stays as it was", "error", err)
		}
		return
	}
	current := make(map[string]*mcp.Tool, len(published))
	for _, t := range published {
		if s.isOwnTool(t.Name) {
			continue
		}
		tool := describe(t)
		if current[t.Name] = tool; !reflect.DeepEqual(tool, s.listed[t.Name]) {
			s.add(tool)
		}
	}
	for name := range s.listed {
		if current[name] == nil {
			s.sdk.RemoveTools(name)
		}
	}
	s.listed, s.stale = current, false
}

// add outlives the panic with which the SDK refuses a schema.
func (s *Server) add(tool *mcp.Tool) {
	defer func() {
		if cause := recover(); cause != nil {
			s.sdk.RemoveTools(tool.Name)
			s.config.Log.Error("a tool is not listed, since MCP cannot carry its inputSchema", "tool", tool.Name, "error", cause)
		}
	}()
	s.sdk.AddTool(tool, s.call)
}

// describe puts the outputSchema in words only: declared, it would make clients reject the task_id.
func describe(t publishing.PublishedTool) *mcp.Tool {
	const maxSchema = 8 << 10
	description := t.Description + "\n\nStarts a task and returns its task_id at once. To get the result, call get_report with that task_id and wait_seconds."
	if t.OutputSchema != nil {
		description += " The report's public_report follows this JSON Schema: " + clip.Ellipsis(string(t.OutputSchema), maxSchema)
	}
	return &mcp.Tool{Name: t.Name, Title: t.Title, Description: description, InputSchema: t.InputSchema}
}

type ticket struct {
	TaskID string      `json:"task_id"`
	Status task.Status `json:"status"`
}

func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	// Cancelled halfway, a submission could leave a task of which the stand-in never hears.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 4*queryTimeout)
	defer cancel()
	report, err := s.catalog.Call(ctx, req.Params.Name, req.Params.Arguments)
	if err != nil {
		return s.refuse(err), nil
	}
	if s.config.StandIn != nil {
		s.config.StandIn.Take(report.TaskID)
	}
	return answer(ticket{report.TaskID, report.Status})
}

// answer gives a value as text too, for clients that read no structured content.
func answer(value any) (*mcp.CallToolResult, error) {
	encoded, err := plainjson.Marshal(value)
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{StructuredContent: json.RawMessage(encoded), Content: []mcp.Content{&mcp.TextContent{Text: string(encoded)}}}, nil
}

// refuse makes an error one that the model sees, and can correct.
func (s *Server) refuse(err error) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: s.explain(err)}}}
}

// explain keeps the cause of a fault, which may name hosts, users and paths, for the log.
func (s *Server) explain(err error) string {
	failure := *task.Failure(err)
	if task.IsFault(failure.Code) && !errors.Is(err, context.Canceled) {
		s.config.Log.Error("an MCP request failed", "error", err)
		failure.Message = "Feedwright cannot do this now: its log has the details"
	}
	return fmt.Sprintf("%s: %s", failure.Code, clip.Ellipsis(failure.Message, maxText))
}
