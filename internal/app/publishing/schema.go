package publishing

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// fills is what a preset gives one object of a tool's input, by field name.
type fills map[string]fill

type fill struct {
	// secret is set if all that the client could say here would replace a secret.
	secret bool
	// complete is set if the client need say nothing here.
	complete bool
	// inner is set for an object that is filled field by field.
	inner fills
}

// fillsOf follows the way in which [script.Script.Bind] applies a preset.
func fillsOf(s *script.Script, tool *script.Tool, variables json.RawMessage, marked ...string) fills {
	var walk func(fields []script.Field, values gjson.Result, before, after string) fills
	walk = func(fields []script.Field, values gjson.Result, before, after string) fills {
		found, offered := fills{}, values.Map()
		for _, field := range fields {
			value, given := offered[field.Name]
			if !given || (field.HasFiles() && len(field.Fields) == 0) { // a preset holds no file
				continue
			}
			before, after := before+"{"+string(plainjson.Quote(field.Name))+":", "}"+after
			if !value.IsObject() || len(field.Fields) == 0 {
				alone := script.Call{Script: s, Tool: tool, Variables: json.RawMessage(before + value.Raw + after), Marked: marked}
				found[field.Name] = fill{secret: field.Secret || len(alone.Secrets()) > 0, complete: true}
			} else if inner := walk(field.Fields, value, before, after); len(inner) > 0 {
				found[field.Name] = fill{
					inner:    inner,
					secret:   !slices.ContainsFunc(field.Fields, func(f script.Field) bool { return !inner[f.Name].secret }),
					complete: !slices.ContainsFunc(field.Fields, func(f script.Field) bool { return f.Required && !inner[f.Name].complete }),
				}
			}
		}
		return found
	}
	return walk(tool.Fields(), gjson.ParseBytes(variables), "", "")
}

func (f fills) holdSecret() bool {
	for _, field := range f {
		if field.secret || field.inner.holdSecret() {
			return true
		}
	}
	return false
}

// guard refuses input that would take the place of a secret.
func (f fills) guard(input json.RawMessage) error { return f.guardBelow("", gjson.ParseBytes(input)) }

func (f fills) guardBelow(path string, object gjson.Result) error {
	for key, value := range object.ForEach {
		field, at := f[key.Str], path+key.Str
		switch {
		case field.secret:
			return refusal.Errorf("%s is filled by the user's saved configuration, and cannot be given: leave it out", at)
		case !field.inner.holdSecret():
		case !value.IsObject():
			return refusal.Errorf("%s must be an object, since the user's saved configuration fills a part of it", at)
		default:
			if err := field.inner.guardBelow(at+".", value); err != nil {
				return err
			}
		}
	}
	return nil
}

// offeredSchema is a tool's inputSchema for a client. Input is still checked against the original.
func offeredSchema(schema json.RawMessage, filled fills) json.RawMessage {
	t := tailor{root: gjson.ParseBytes(schema), room: 4 * len(schema)}
	return json.RawMessage(withoutUnusedDefinitions(t.schema(t.root, filled), string(schema)))
}

type tailor struct {
	root gjson.Result
	// room is how many more bytes may be copied in place of references, which can form loops.
	room int
}

func (t *tailor) schema(node gjson.Result, filled fills) string {
	if len(filled) > 0 {
		node = t.withoutReference(node)
	}
	return editObject(node, func(keyword string, value gjson.Result) string {
		switch {
		case keyword == "x-mcp-header": // would copy input into HTTP headers, and a faulty one makes clients drop the tool
			return ""
		case keyword == "properties":
			return editObject(value, func(name string, property gjson.Result) string { return t.property(property, filled[name]) })
		case len(filled) == 0:
			return value.Raw
		case keyword == "allOf":
			return editArray(value, func(part gjson.Result) string { return t.schema(part, filled) })
		case keyword == "required":
			return editArray(value, func(name gjson.Result) string {
				if filled[name.Str].complete {
					return ""
				}
				return name.Raw
			})
		default:
			return value.Raw
		}
	})
}

func (t *tailor) property(node gjson.Result, f fill) string {
	if f.secret {
		return ""
	}
	tailored := t.schema(node, f.inner)
	if !f.complete {
		return tailored
	}
	return editObject(gjson.Parse(tailored), func(keyword string, value gjson.Result) string {
		switch keyword {
		case "default": // the preset wins over it
			return ""
		case "description":
			return string(plainjson.Quote(value.Str + " (Leave it out to use the user's saved value.)"))
		default:
			return value.Raw
		}
	})
}

// withoutReference moves a copy of what $ref names into allOf: other fields may share the original.
func (t *tailor) withoutReference(node gjson.Result) gjson.Result {
	members := node.Map()
	target := resolve(t.root, members["$ref"].Str)
	if t.room -= len(target.Raw); t.room < 0 || !target.IsObject() {
		return node
	}
	parts := []string{target.Raw}
	for _, part := range members["allOf"].Array() {
		parts = append(parts, part.Raw)
	}
	kept := []string{`"allOf":[` + strings.Join(parts, ",") + "]"}
	for key, value := range node.ForEach {
		if key.Str != "$ref" && key.Str != "allOf" {
			kept = append(kept, key.Raw+":"+value.Raw)
		}
	}
	return gjson.Parse("{" + strings.Join(kept, ",") + "}")
}
