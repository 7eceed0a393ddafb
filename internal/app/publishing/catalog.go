package publishing

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// PublishedTool is a tool as a client may see it.
type PublishedTool struct {
	Name, Title, Description string
	// InputSchema asks for nothing that the preset fills, and lacks the secrets among that.
	InputSchema, OutputSchema json.RawMessage

	// ownName is the script's name for the tool. Name differs from it where clients refuse it.
	ownName                   string
	scriptID, profile, preset string
	fills                     fills
	aliases                   aliases
	hasFiles                  bool
}

// Catalog is what MCP clients may see and call. Each use asks the database, so it follows every process's changes.
type Catalog struct {
	manager *Manager

	mu    sync.Mutex
	facts publishingFacts
	tools []PublishedTool
}

// Catalog returns a catalog, which is cheap to ask again.
func (m *Manager) Catalog() *Catalog { return &Catalog{manager: m} }

// Tools lists the published tools, which the caller must not change.
func (c *Catalog) Tools(ctx context.Context) ([]PublishedTool, error) {
	facts, err := c.manager.publishingFacts(ctx, isOffered)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !reflect.DeepEqual(facts, c.facts) {
		status, err := c.manager.applyRules(ctx, facts)
		if err != nil {
			return nil, err
		}
		c.facts, c.tools = facts, listedTools(status)
	}
	return c.tools, nil
}

func listedTools(status MCPStatus) (tools []PublishedTool) {
	for _, p := range status.Scripts {
		for i, listing := range p.Tools {
			if !listing.Listed {
				continue
			}
			t := p.program.Tools[i]
			filled := fillsOf(p.program.Script, t, p.preset.Values, p.preset.Secrets...)
			flat := flatten(t.InputSchema)
			schema := withEmptyParts(flat.aliases.apply(offeredSchema(flat.schema, filled)))
			if t.HasFiles() {
				schema = withFilesArgument(schema)
			}
			tools = append(tools, PublishedTool{
				Name: ListedName(t.Name), ownName: t.Name, Title: t.Title, Description: t.Description + rulesInWords(flat),
				InputSchema: schema, OutputSchema: t.OutputSchema,
				scriptID: p.ID, profile: p.Profile, preset: p.Preset, fills: filled, aliases: flat.aliases, hasFiles: t.HasFiles(),
			})
		}
	}
	return tools
}

// Call queues a task of a tool that is published at this moment.
func (c *Catalog) Call(ctx context.Context, name string, input json.RawMessage) (*task.Report, error) {
	tools, err := c.Tools(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tools, func(t PublishedTool) bool { return t.Name == name })
	if i < 0 {
		return nil, refusal.Errorf("the tool %s is no longer published: list the tools again", name)
	}
	tool := tools[i]
	if input, err = tool.aliases.undo(input); err != nil {
		return nil, err
	}
	var uploads runner.Uploads
	if tool.hasFiles {
		if input, uploads, err = takeFiles(input); err != nil {
			return nil, err
		}
	}
	if err := tool.fills.guard(input); err != nil {
		return nil, err
	}
	report, err := c.manager.runner.Submit(ctx, runner.Submission{
		Script: tool.scriptID, Source: task.MCP, Uploads: uploads,
		Params: task.Params{Tool: tool.ownName, Input: input, Profile: tool.profile, Preset: tool.preset},
	})
	return report, tool.aliases.explain(err)
}

// Task returns the summary of a task that MCP started. Any other is as good as not there.
func (m *Manager) Task(ctx context.Context, id string) (task.Summary, error) {
	missing := &store.NotFoundError{Kind: "task", Name: id}
	if uuid.Validate(id) != nil {
		return task.Summary{}, missing
	}
	summary, err := m.store.TaskSummary(ctx, id)
	if err == nil && summary.Source != task.MCP {
		return task.Summary{}, missing
	}
	return summary, err
}
