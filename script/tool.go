package script

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/feedwright/feedwright/script/internal/jsontree"
	"github.com/feedwright/feedwright/script/internal/schema"
)

// maxDeclarationDepth lets a schema describe the deepest input: each level takes two of its own.
const maxDeclarationDepth = 2*maxInputDepth + 16

// A Tool is one thing that a script can be asked to do: a @sellerfeeds-tool line.
type Tool struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage // nil if not declared
	Line                      int

	input, output *schema.Schema
	outputError   error
	sharesName    bool
}

// OutputSchemaError says why the tool's outputSchema is not used, or is nil. Its text follows the schema's name.
func (t *Tool) OutputSchemaError() error { return t.outputError }

// A Template is a form for a preset: a @sellerfeeds-variable line.
type Template struct {
	Title, Description string
	Schema             json.RawMessage

	schema *schema.Schema
}

// Tool returns the tool with that name or, for "", the only one.
// A script that declares none has one unnamed tool, which takes any input.
func (s *Script) Tool(name string) (*Tool, error) {
	switch {
	case len(s.Tools) == 0 && name == "":
		return &Tool{}, nil
	case len(s.Tools) == 0:
		return nil, errorf(CodeInvalidInput, "the script has no tool %q, since it declares none: leave out the tool's name", name)
	case len(s.Tools) == 1 && name == "":
		return s.Tools[0], nil
	}
	var names []string
	for _, tool := range s.Tools {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	if name == "" {
		return nil, settingErrorf(CodeInvalidInput, "tool", "the script has several tools: choose one of %s", strings.Join(names, ", "))
	}
	return nil, errorf(CodeInvalidInput, "the script has no tool %q: choose from %s", name, strings.Join(names, ", "))
}

func (p *parser) addTool(d directive) {
	p.first[keyTool] = d
	declared := p.declaration(d)
	if declared == nil {
		return
	}
	tool := &Tool{
		Name: declared.GetString("name"), Title: declared.GetString("title"), Description: declared.GetString("description"),
		Line: d.line,
	}
	tool.InputSchema, tool.input, _ = p.compile(d, declared, "inputSchema", schema.CompileInput, p.failf)
	// Data that breaks its schema is only a warning, so a broken schema is no worse.
	tool.OutputSchema, tool.output, tool.outputError = p.compile(d, declared, "outputSchema", schema.Compile, p.warnf)
	if namesake := p.tools[tool.Name]; namesake != nil {
		namesake.sharesName, tool.sharesName = true, true
	}
	p.tools[tool.Name] = tool
	p.Tools = append(p.Tools, tool)
}

func (p *parser) addTemplate(d directive) {
	declared := p.declaration(d)
	if declared == nil {
		return
	}
	template := &Template{Title: declared.GetString("title"), Description: declared.GetString("description")}
	template.Schema, template.schema, _ = p.compile(d, declared, "schema", schema.CompileInput, p.failf)
	if template.Schema == nil {
		p.warnf(d.line, `@%s has no "schema", so its form is empty: add one that lists the properties`, d.key)
	}
	p.Templates = append(p.Templates, template)
}

// declaration returns the JSON object that is d's value, or nil after reporting why not.
func (p *parser) declaration(d directive) *jsontree.Value {
	declared, err := jsontree.Parse([]byte(d.value), maxDeclarationDepth)
	switch {
	case errors.Is(err, jsontree.ErrIncomplete) && d.continued:
		p.failf(d.line, "the JSON of @%s is spread over several lines: put it all on one line", d.key)
	case errors.Is(err, jsontree.ErrIncomplete):
		p.failf(d.line, "the JSON of @%s %v, all on one line", d.key, err)
	case err != nil:
		p.failf(d.line, "the value of @%s %v", d.key, err)
	case declared.Kind() != jsontree.Object:
		p.failf(d.line, "the value of @%s must be one JSON object: write it as {…}, and repeat the line for more", d.key)
	default:
		return declared
	}
	return nil
}

// compile has already reported the error that it returns.
func (p *parser) compile(d directive, declared *jsontree.Value, key string,
	compile func(*jsontree.Value) (*schema.Schema, error), report func(int, string, ...any),
) (json.RawMessage, *schema.Schema, error) {
	written := declared.Get(key)
	if written == nil || written.Kind() == jsontree.Null {
		return nil, nil, nil
	}
	compiled, err := compile(written)
	if err != nil {
		report(d.line, "%s %v", key, err)
		return written.JSON(), nil, err
	}
	for _, place := range compiled.BadDefaults {
		p.warnf(d.line, "the default at %s%s breaks its own schema and is not used: change or remove it", key, place)
	}
	return written.JSON(), compiled, nil
}
