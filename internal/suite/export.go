package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Exported is a suite that was made from a task.
type Exported struct {
	Suite     string `json:"suite"`
	Script    string `json:"script"`
	Recording string `json:"recording"`
	// Variables are the names of the environment variables that stand for the task's secrets.
	Variables []string `json:"variables"`
}

// Export writes a task's script, a case and its recording into dir, and replaces no file.
// The case expects success, so that of a failed task fails until the script is fixed.
func Export(t *runner.TracedTask, dir string) (*Exported, error) {
	stem := cmp.Or(strings.Trim(notWord.ReplaceAllString(strings.TrimSuffix(t.Params.FileName, ".user.js"), "-"), "-"), "script")
	name := "task " + t.Report.TaskID
	suiteFile, scriptFile := stem+".test.yaml", stem+".user.js"
	recording := recordingPath(suiteFile, name)

	n := &namer{secrets: t.Secrets, names: map[string]string{}}
	input, files := exportInput(t)
	text, err := n.suiteText(t, input, scriptFile, name)
	if err != nil {
		return nil, err
	}
	files[suiteFile], files[scriptFile], files[recording] = text, []byte(t.Script.Source), t.Traffic
	for i, require := range t.Script.Requires {
		if library.IsLocal(require) {
			files[filepath.FromSlash(require.Location)] = t.Libraries[i]
		}
	}
	return &Exported{
		Suite: filepath.Join(dir, suiteFile), Script: filepath.Join(dir, scriptFile), Recording: filepath.Join(dir, recording),
		Variables: append([]string{}, slices.Sorted(maps.Values(n.names))...),
	}, refusal.MarkPath(writeNew(dir, files))
}

// exportInput returns a task's input with a path beside the suite for each of its files, and those files.
func exportInput(t *runner.TracedTask) (input any, files map[string][]byte) {
	input, files = decode(t.Params.Input), map[string][]byte{}
	for i, f := range t.Files {
		path := fmt.Sprintf("input/%s-%d/%s", t.Report.TaskID, i+1, f.Name)
		input, files[filepath.FromSlash(path)] = replaceAt(input, f.Path, path), f.Content
	}
	return input, files
}

func replaceAt(value any, path []string, text string) any {
	switch parent := value.(type) {
	case map[string]any:
		parent[path[0]] = replaceAt(parent[path[0]], path[1:], text)
	case []any:
		i, _ := strconv.Atoi(path[0])
		parent[i] = replaceAt(parent[i], path[1:], text)
	default:
		return text
	}
	return value
}

func writeNew(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := root.Lstat(name); err == nil {
			return refusal.Errorf("%s is already there: name another folder", filepath.Join(dir, name))
		}
	}
	for name, content := range files {
		if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o777), root.WriteFile(name, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// namer puts ${NAME} in the place of each secret.
type namer struct {
	secrets []string
	names   map[string]string // by secret
}

func (n *namer) suiteText(t *runner.TracedTask, input any, scriptFile, name string) ([]byte, error) {
	c := &yaml.Node{Kind: yaml.MappingNode}
	add := func(key string, value any) {
		node := n.node(key, value)
		c.Content = append(c.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, node)
	}
	add("name", name)
	for _, field := range []struct {
		key   string
		value any
	}{{"tool", t.Params.Tool}, {"url", t.Params.URL}, {"input", input}, {"variables", decode(t.Params.Variables)}} {
		if field.value != nil && field.value != "" {
			add(field.key, field.value)
		}
	}
	if t.Params.Timeout > 0 {
		add("timeout", t.Params.Timeout.String())
	}
	add("expect", map[string]any{"status": "succeeded"})
	if failure := t.Report.Error; failure != nil {
		c.HeadComment = "The task failed with " + string(failure.Code) + "."
	}

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		Script string
		Cases  []*yaml.Node
	}{scriptFile, []*yaml.Node{c}})
	err = errors.Join(err, encoder.Close())
	return out.Bytes(), err
}

// node writes a decoded JSON value that stands under key.
func (n *namer) node(key string, value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			node.Content = append(node.Content, textNode(name), n.node(name, value[name]))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, n.node(key, item))
		}
		return node
	case string:
		return textNode(n.hide(key, value))
	default:
		if literal := quote(value); !slices.Contains(n.secrets, literal) {
			return &yaml.Node{Kind: yaml.ScalarNode, Value: literal}
		}
		return textNode(n.hide(key, quote(value)))
	}
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// hide takes the whole of a text that holds a secret in any spelling, such as an address with a token in it.
func (n *namer) hide(key, text string) string {
	if !slices.Contains(n.secrets, text) && redact.New(n.secrets...).Text(text) == text {
		return strings.ReplaceAll(text, "${", "$${")
	}
	if n.names[text] == "" {
		base := variableName(key)
		name := base
		for i := 2; slices.Contains(slices.Collect(maps.Values(n.names)), name); i++ {
			name = fmt.Sprintf("%s_%d", base, i)
		}
		n.names[text] = name
	}
	return "${" + n.names[text] + "}"
}

var wordStart, notName = regexp.MustCompile(`([a-z\d])([A-Z])`), regexp.MustCompile(`^[^A-Z]+|\W`)

// variableName makes API_TOKEN of apiToken.
func variableName(key string) string {
	name := strings.ToUpper(wordStart.ReplaceAllString(key, "${1}_$2"))
	return cmp.Or(strings.Trim(notName.ReplaceAllString(name, "_"), "_"), "SECRET")
}
