package console

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/script"
)

// MaskedTyped is what the JSON view shows. The page holds the typed secrets out of sight, and each mask stands for its own.
func (f *form) MaskedTyped() json.RawMessage { return maskFields(f.fields, f.Typed) }

func maskFields(fields []script.Field, values json.RawMessage) json.RawMessage {
	return script.MaskSecrets(values, secretPaths(fields, ""))
}

func secretPaths(fields []script.Field, prefix string) (paths []string) {
	for _, f := range fields {
		if f.Secret || f.Item != nil && f.Item.Secret {
			paths = append(paths, prefix+f.Name)
		}
		paths = append(paths, secretPaths(f.Fields, prefix+f.Name+".")...)
		if f.Item != nil {
			paths = append(paths, secretPaths(f.Item.Fields, prefix+f.Name+".")...)
		}
	}
	return paths
}

// withSecrets returns fields in which those at the marked paths, and all below them, are secret.
func withSecrets(fields []script.Field, marked []string, prefix string) []script.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		f := &fields[i]
		path := prefix + f.Name
		f.Secret = f.Secret || slices.ContainsFunc(marked, func(mark string) bool { return strings.HasPrefix(path+".", mark+".") })
		f.Fields = withSecrets(f.Fields, marked, path+".")
		if f.Item != nil {
			f.Item = new(*f.Item)
			f.Item.Fields = withSecrets(f.Item.Fields, marked, path+".")
		}
	}
	return fields
}

// MarkPath is the path by which the person can mark the control's value as secret, or "".
func (c *control) MarkPath() string {
	if !c.markable || c.Secret || c.Kept || c.Kind == switchKind || c.Kind == choiceKind {
		return ""
	}
	var names []string
	for _, s := range c.path {
		if !s.inList {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, ".")
}
