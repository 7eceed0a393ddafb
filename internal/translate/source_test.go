package translate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// speakers are the folders whose messages can reach the console.
var speakers = []string{
	"executor", "inject", "profiles", "script",
	"internal/app", "internal/queue", "internal/sheet", "internal/store", "internal/task", "internal/kit/autostart", "internal/kit/names", "internal/kit/vault",
}

var (
	// Besides tests, these files write code, outlines, and the notifications that go to channels.
	silent = regexp.MustCompile(`_test\.go$|\.min\.js$|testdata/|storetest/|^inject/.*\.go$|^inject/inspect/|authoring/(header|plan|settle|values)\.go$|channels/(message\w*|attach)\.go$|notify/(layout|message|words)\.go$`)
	// Any text with two words counts as a message, so that none hides behind a new constructor.
	prose  = regexp.MustCompile(`(^| )[A-Za-z']{2,}[,:;]?( %[a-z]| an?)* [a-z]{2,}|^%[a-z] [a-z]{2,} `)
	sql    = regexp.MustCompile(`\b(SELECT|INSERT|UPDATE|DELETE|WHERE|AND|ORDER BY|FROM|PRAGMA|CAST|SET)\b|_(at|id),|^\w+(, [\w.]+){2,}$`)
	logger = regexp.MustCompile(`(?i)log(ger)?\.(Debug|Info|Warn|Error|Log)`)

	jsCommentOrString = regexp.MustCompile("//.*|(?s:/\\*.*?\\*/)|'[^'\n]*'|`[^`\n]*`")
	jsSubstitution    = regexp.MustCompile(`\$\{[^}]*\}`)
)

func TestCatalogMatchesSource(t *testing.T) {
	source := sourceTexts(t)
	listed := map[string]bool{}
	for name, file := range readFiles() {
		keys := file.Unchanged
		for _, pairs := range file.sections() {
			keys = slices.AppendSeq(keys, maps.Keys(pairs))
		}
		for _, key := range keys {
			listed[key] = true
			verbatim := (name != "assembled.yaml" && name != "foreign.yaml") || slices.Contains(file.Unchanged, key)
			if verbatim && source[key] == "" {
				t.Errorf("catalog/%s: the source no longer says this, so change or remove it:\n%s", name, key)
			}
		}
	}

	var missing []string
	for text, file := range source {
		if !listed[text] && prose.MatchString(text) && !sql.MatchString(text) {
			missing = append(missing, fmt.Sprintf("  # %s\n  '%s':\n    ''\n", file, strings.ReplaceAll(text, "'", "''")))
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		t.Errorf("add these to catalog/, as the package comment explains:\n%s", strings.Join(missing, ""))
	}
}

// sourceTexts maps each line of each string in the speakers to a file that has it.
func sourceTexts(t *testing.T) map[string]string {
	root := os.DirFS("../..")
	found := map[string]string{}
	add := func(file string, texts []string) {
		for line := range strings.Lines(strings.Join(texts, "\n")) {
			_, text, _ := trim(line)
			found[text] = file
		}
	}
	parsed := map[string]*ast.File{}
	packages := map[string]constants{}
	for _, folder := range speakers {
		err := fs.WalkDir(root, folder, func(name string, _ fs.DirEntry, err error) error {
			extension := path.Ext(name)
			if err != nil || silent.MatchString(name) || (extension != ".go" && extension != ".js") {
				return err
			}
			content, err := fs.ReadFile(root, name)
			if err != nil || extension == ".js" {
				add(name, jsTexts(string(content)))
				return err
			}
			parsed[name], err = parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, file := range parsed {
		if packages[path.Dir(name)] == nil {
			packages[path.Dir(name)] = constants{}
		}
		packages[path.Dir(name)].collect(file)
	}
	for name, file := range parsed {
		add(name, packages[path.Dir(name)].goTexts(file))
	}
	return found
}

func jsTexts(code string) (texts []string) {
	for _, found := range jsCommentOrString.FindAllString(code, -1) {
		if found[0] != '/' {
			texts = append(texts, jsSubstitution.ReplaceAllString(found[1:len(found)-1], "%s"))
		}
	}
	return texts
}

// constants are those at the top level of a package.
type constants map[string]ast.Expr

func (c constants) collect(file *ast.File) {
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.ValueSpec)
			for i, value := range spec.Values {
				c[spec.Names[i].Name] = value
			}
		}
	}
}

func (c constants) goTexts(file *ast.File) (texts []string) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field: // its tag
			return false
		case *ast.CallExpr:
			return !logger.MatchString(types.ExprString(node.Fun))
		case *ast.BasicLit, *ast.BinaryExpr:
			text, operands := c.fold(node.(ast.Expr))
			if text == "%s" {
				return true
			}
			texts = append(texts, text)
			for _, operand := range operands {
				ast.Inspect(operand, visit)
			}
			return false
		}
		return true
	}
	ast.Inspect(file, visit)
	return texts
}

// fold makes a format of a concatenation, with %s for each operand that is not constant.
func (c constants) fold(e ast.Expr) (format string, operands []ast.Expr) {
	switch e := e.(type) {
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			text, _ := strconv.Unquote(e.Value)
			return text, nil
		}
	case *ast.Ident:
		if value, ok := c[e.Name]; ok {
			return c.fold(value)
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			left, first := c.fold(e.X)
			right, second := c.fold(e.Y)
			return left + right, append(first, second...)
		}
	}
	return "%s", []ast.Expr{e}
}
