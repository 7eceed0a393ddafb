package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

// workingFolder has the files that the input flags name.
const workingFolder = runner.Folder(".")

// inputFlags say what a task is given.
type inputFlags struct {
	tool             string
	fields           []string
	input, variables string
	preset, profile  string
	url              string
}

func (f *inputFlags) addTo(cmd *cobra.Command, load scriptLoader) {
	flags := cmd.Flags()
	flags.StringVar(&f.tool, "tool", "", "run the tool with this `NAME`, if the script has several")
	flags.StringArrayVarP(&f.fields, "set", "i", nil, "set one input field, as `FIELD=VALUE`; repeat for more")
	flags.StringVar(&f.input, "input", "", "give the input as `JSON`, \"@FILE\", or - for stdin; -i overrides it")
	flags.StringVar(&f.preset, "preset", "", "give the script the preset with this `NAME` as its variables; it also fills the input")
	flags.StringVar(&f.variables, "variables", "", "give the script's variables as `JSON`, \"@FILE\", or - for stdin")
	cmd.MarkFlagsMutuallyExclusive("preset", "variables")
	addProfileFlag(cmd, &f.profile)
	flags.StringVar(&f.url, "url", "", "open this `URL` in place of the script's entry URL")
	completeFlag(cmd, "preset", completePresets)
	completeFlag(cmd, "tool", completeTools(load))
	completeFlag(cmd, "set", completeFields(load, &f.tool))
	showFieldsInHelp(cmd, load, &f.tool)
}

func addProfileFlag(cmd *cobra.Command, profile *string) {
	cmd.Flags().StringVar(profile, "profile", "", "use the login and browser settings of the profile with this `NAME`")
}

// read returns the params that the flags set, but for -i, which needs the script.
func (f *inputFlags) read(ctx context.Context, c *cli) (params task.Params, err error) {
	if f.input == "-" && f.variables == "-" {
		return params, refusal.New(`--input and --variables cannot both read stdin: give one as "@FILE"`)
	}
	if err := checkRepeatedFields(f.fields); err != nil {
		return params, fmt.Errorf("-i: %w", err)
	}
	params = task.Params{Tool: f.tool, Preset: f.preset, Profile: f.profile, URL: f.url}
	if params.Input, err = c.readJSON(ctx, f.input); err != nil {
		return params, fmt.Errorf("--input: %w", err)
	}
	if params.Variables, err = c.readJSON(ctx, f.variables); err != nil {
		return params, fmt.Errorf("--variables: %w", err)
	}
	return params, nil
}

// assign returns input with each -i applied to it.
func (f *inputFlags) assign(s *script.Script, input json.RawMessage) (json.RawMessage, error) {
	tool, err := s.Tool(f.tool)
	if err != nil {
		return nil, err
	}
	for _, field := range f.fields {
		path, text, ok := strings.Cut(field, "=")
		if !ok || path == "" {
			// The text is not quoted back: it may be a password that lacks its name.
			return nil, refusal.New("-i takes FIELD=VALUE, such as -i productId=A1")
		}
		if input, err = tool.Assign(input, path, text); err != nil {
			return nil, err
		}
	}
	return input, nil
}

// readJSON reads an argument that is literal JSON, @FILE, or - for stdin.
// Advice must show @FILE in quotes, since PowerShell takes a bare @ for its own.
func (c *cli) readJSON(ctx context.Context, argument string) (json.RawMessage, error) {
	var text []byte
	var err error
	file, isFile := strings.CutPrefix(argument, "@")
	switch {
	case argument == "":
		return nil, nil
	case argument == "-":
		text, err = term.Await(ctx, func() ([]byte, error) { return readText(c.stdin, script.MaxInputSize) })
	case isFile:
		text, err = readTextFile(file, script.MaxInputSize)
	default:
		text = []byte(argument)
	}
	if err != nil {
		return nil, err
	}

	value, err := parseJSON(text)
	switch {
	case err == nil || argument == "-":
		return value, err
	case isFile:
		return nil, fmt.Errorf("%s: %w", file, err)
	case strings.HasSuffix(strings.ToLower(argument), ".json"):
		return nil, refusal.Errorf("to read a file, write %s", shellWord("@"+argument))
	case strings.Contains(argument, ":") && !strings.Contains(argument, `"`):
		return nil, refusal.Errorf(`%w; if the shell removed the double quotes, as Windows shells do, use "@FILE" or -i FIELD=VALUE`, err)
	default:
		return nil, err
	}
}

// parseJSON checks text's syntax. Its errors give a place but quote no value, which may be a secret.
func parseJSON(text []byte) (json.RawMessage, error) { return parseJSONUpTo(text, script.MaxInputSize) }

func parseJSONUpTo(text []byte, limit int) (json.RawMessage, error) {
	switch {
	case len(text) > limit:
		return nil, refusal.Errorf("larger than the limit of %d MiB", limit>>20)
	case !utf8.Valid(text):
		return nil, refusal.New("not UTF-8 text: save it again with the encoding UTF-8")
	case len(bytes.TrimSpace(text)) == 0:
		return nil, refusal.New("empty: write a JSON object, such as {}")
	}
	var value json.RawMessage
	err := json.Unmarshal(text, &value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:syntax.Offset]
		line := bytes.Count(before, []byte("\n")) + 1
		column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
		return nil, refusal.Errorf("not valid JSON at line %d, column %d: %s", line, column, jsonMistake(text, syntax))
	}
	return value, err
}

// jsonMistake puts the commonest syntax errors in a typist's words.
func jsonMistake(text []byte, syntax *json.SyntaxError) string {
	if !strings.HasPrefix(syntax.Error(), "invalid character") {
		return "it ends too soon: close each quote and bracket"
	}
	at := syntax.Offset - 1
	switch found, _ := utf8.DecodeRune(text[at:]); {
	case strings.ContainsRune("]}", found) && bytes.HasSuffix(bytes.TrimSpace(text[:at]), []byte(",")):
		return fmt.Sprintf("remove the comma before %c", found)
	case strings.Contains(syntax.Error(), "escape"):
		return `write each backslash twice, as in "C:\\shop"`
	case found == '/':
		return "JSON has no comments: remove it"
	case found == '`':
		return "remove the ``` lines around it"
	case found == '\'':
		return "use double quotes, not single ones"
	case found >= utf8.RuneSelf:
		return fmt.Sprintf(`%q is out of place: put text in straight double quotes, and type , : and spaces in ASCII`, found)
	default:
		return syntax.Error()
	}
}
