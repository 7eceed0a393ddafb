package publishing

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// resolve returns the part of root that a $ref points at. It does not exist for a reference of another kind.
func resolve(root gjson.Result, reference string) gjson.Result {
	if reference == "#" {
		return root
	}
	pointer, local := strings.CutPrefix(reference, "#/")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil {
		return gjson.Result{}
	}
	for step := range strings.SplitSeq(pointer, "/") {
		root = root.Get(gjson.Escape(strings.NewReplacer("~1", "/", "~0", "~").Replace(step)))
	}
	return root
}

// follow is [resolve] within a limit, since each lookup may read the whole schema and a script can have very many.
func (f *flattener) follow(reference string) gjson.Result {
	const maxRead = 64 << 20
	if reference == "" || f.read > maxRead {
		return gjson.Result{}
	}
	f.read += len(f.root.Raw)
	return resolve(f.root, reference)
}

// keepReferences copies into $defs what edited refers to in the original, whose top level has changed.
func (f *flattener) keepReferences(edited string) string {
	names := map[string]string{} // by the target's text
	var targets []string
	redirect := func(node gjson.Result) string {
		reference := node.Get(`\$ref`).Str
		if strings.HasPrefix(reference, "#/$defs/") || strings.HasPrefix(reference, "#/definitions/") {
			return node.Raw
		}
		target := f.follow(reference)
		if !target.Exists() {
			return node.Raw
		}
		copied := withoutMembers(target, "$schema", "$id", "$defs", "definitions")
		if names[copied] == "" {
			names[copied], targets = withHash("part", copied), append(targets, copied)
		}
		return withMember(node, "$ref", fmt.Sprintf(`"#/$defs/%s"`, names[copied]))
	}
	root := gjson.Parse(editSchemas(gjson.Parse(edited), redirect))
	var definitions []string
	for i := 0; i < len(targets); i++ { //nolint:intrange // a copy may add more
		definitions = append(definitions, `"`+names[targets[i]]+`":`+editSchemas(gjson.Parse(targets[i]), redirect))
	}
	if len(definitions) == 0 {
		return root.Raw
	}
	for name, definition := range root.Get(`\$defs`).ForEach {
		definitions = append(definitions, name.Raw+":"+definition.Raw)
	}
	return withMember(root, "$defs", "{"+strings.Join(definitions, ",")+"}")
}

// withoutUnusedDefinitions drops them once the original's references are all gone, since they may name secrets.
func withoutUnusedDefinitions(edited, original string) string {
	if strings.Contains(original, `"$ref"`) && !strings.Contains(edited, `"$ref"`) {
		return withoutMembers(gjson.Parse(edited), "$defs", "definitions")
	}
	return edited
}
