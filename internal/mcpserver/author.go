package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/docs"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

const authorInstructions = `
You can also write a new script, for these sites only: %s.
Call read_guide first, then inspect_page, then try_script until the result is right, and then save_script. These four answer directly, with no get_report.`

const maxTryTime = 5 * time.Minute

// addAuthorTools adds the tools with which a client writes a script.
func (s *Server) addAuthorTools() {
	sites := " It reaches only " + strings.Join(s.config.Author.Sites(), ", ") + "."
	const source = `"source":{"type":"string","description":"The whole userscript, with its metadata block."}`
	add := func(tool *mcp.Tool, required, properties string, handler mcp.ToolHandler) {
		tool.InputSchema = json.RawMessage(`{"type":"object","additionalProperties":false,"required":[` + required + `],"properties":{` + properties + `}}`)
		s.sdk.AddTool(tool, handler)
		s.ownTools = append(s.ownTools, tool.Name)
	}
	add(&mcp.Tool{
		Name: "read_guide", Title: "Read the guide to writing a script",
		Description: "Gives all the rules of a script: its metadata, its runtime and an example. Read it before you write one.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}, "", "", readGuide)
	add(&mcp.Tool{
		Name: "inspect_page", Title: "Inspect a page",
		Description: "Opens a page with the user's login, and clicks nothing. Gives its outline with a selector for each control, " +
			"its lists with their columns and pager, and its own JSON requests with a sample of each." + sites,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}, `"url"`, `"url":{"type":"string","description":"The page's whole address."}`, s.inspectPage)
	add(&mcp.Tool{
		Name: "try_script", Title: "Try a script",
		Description: "Checks a script, and runs it once on the real site with the user's login: what it writes there is really written, so ask the user before you try one that writes. " +
			"Gives its problems by line, and its result, or its error with the line, the log, the page's outline and a screenshot. It gets no preset, files or stored values." + sites,
	}, `"source"`, source+`,"input":{"type":"object","description":"The task's input. Default {}."},
		"tool":{"type":"string","description":"Which of the script's tools to run, if it has several."},
		"timeout_seconds":{"type":"integer","minimum":1,"maximum":300,"description":"How long the task may take. Default 45, since many clients wait only a minute."}`, s.tryScript)
	add(&mcp.Tool{
		Name: "save_script", Title: "Save a script as a draft",
		Description: "Saves a script as a draft, which cannot run until the user has reviewed and installed it. It replaces an earlier draft with the same @name and @namespace.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, `"source"`, source, s.saveScript)
}

func (s *Server) isOwnTool(name string) bool { return slices.Contains(s.ownTools, name) }

// decodeArguments reports whether text has only fields of into, each of the right type.
func decodeArguments(text json.RawMessage, into any) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into) == nil
}

func readGuide(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: docs.AIGuide}}}, nil
}

func (s *Server) inspectPage(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var args struct {
		URL string `json:"url"`
	}
	if !decodeArguments(req.Params.Arguments, &args) {
		return s.refuse(refusal.New("inspect_page takes url (a string, required), and nothing else")), nil
	}
	ctx, done := s.whileWaiting(ctx)
	defer done()
	seen, refused, err := s.config.Author.Inspect(ctx, args.URL)
	if err != nil {
		return s.refuseWith(err, refusedNote(refused)), nil
	}
	return answer(struct {
		*authoring.Inspection
		Refused []string `json:"refused_sites,omitempty"`
		Note    string   `json:"note,omitempty"`
	}{seen, refused, refusedNote(refused)})
}

func (s *Server) tryScript(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var args struct {
		Source  string          `json:"source"`
		Input   json.RawMessage `json:"input"`
		Tool    string          `json:"tool"`
		Seconds uint16          `json:"timeout_seconds"`
	}
	valid := decodeArguments(req.Params.Arguments, &args)
	timeout := time.Duration(cmp.Or(args.Seconds, 45)) * time.Second
	if !valid || args.Source == "" || timeout > maxTryTime {
		return s.refuse(refusal.New("try_script takes source (a string, required), input (an object), tool (a string) and timeout_seconds (an integer up to 300), and nothing else")), nil
	}
	ctx, done := s.whileWaiting(ctx)
	defer done()
	tried, err := s.config.Author.Try(ctx, authoring.Try{Source: args.Source, Tool: args.Tool, Input: args.Input, Timeout: timeout})
	if err != nil {
		return s.refuseWith(err, listProblems(tried.Problems)), nil
	}
	return answerTry(tried)
}

func (s *Server) saveScript(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var args struct {
		Source string `json:"source"`
	}
	if !decodeArguments(req.Params.Arguments, &args) || args.Source == "" {
		return s.refuse(refusal.New("save_script takes source (a string, required), and nothing else")), nil
	}
	draft, problems, err := s.config.Author.Save(ctx, args.Source)
	if err != nil {
		return s.refuseWith(err, listProblems(problems)), nil
	}
	return answer(struct {
		DraftID  string           `json:"draft_id"`
		Problems []script.Problem `json:"problems,omitempty"`
		Note     string           `json:"note"`
	}{draft.ID, firstOf(problems), fmt.Sprintf(
		"The draft is saved, and cannot run yet. Tell the user to review it on the console's Scripts page, or with 'feedwright script install %s'.", draft.ID)})
}

// refuseWith is [Server.refuse] with more to say, if more is not empty.
func (s *Server) refuseWith(err error, more string) *mcp.CallToolResult {
	result := s.refuse(err)
	if more != "" {
		result.Content = append(result.Content, &mcp.TextContent{Text: more})
	}
	return result
}

func listProblems(problems []script.Problem) string {
	var text strings.Builder
	for _, p := range firstOf(problems) {
		fmt.Fprintf(&text, "line %d: %s: %s\n", p.Line, p.Severity, p.Message)
	}
	return text.String()
}

func refusedNote(sites []string) string {
	if len(sites) == 0 {
		return ""
	}
	return "Requests to " + strings.Join(sites, ", ") + " were refused. If the page needs one of these, such as its CDN or its login, " +
		"ask the user to add it to this server's command with another --site."
}
