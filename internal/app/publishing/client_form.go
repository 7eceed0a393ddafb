package publishing

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

// MCP allows more than the models' APIs do, and one tool that they refuse fails each request of a client.
const (
	// maxName is the longest tool name that those APIs take.
	maxName = 64
	// safeName leaves room for the mcp__feedwright__ that a client puts in front.
	safeName = maxName - len("mcp__feedwright__")
)

var (
	acceptedParameter = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	notAlphanumeric   = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// ListedName is the name under which clients see a tool. It changes no name that a client can pass on to a model.
func ListedName(name string) string {
	if len(name) <= maxName {
		return name
	}
	return withHash(name, name)
}

// withHash makes a name that stays the same when the script's other names change.
func withHash(start, original string) string {
	sum := sha256.Sum256([]byte(original))
	end := fmt.Sprintf("_%x", sum[:4])
	return clip.Prefix(start, safeName-len(end)) + end
}

// alias is the name under which a parameter is listed, where clients refuse its own.
type alias struct{ own, listed string }

type aliases []alias

func aliasesFor(names []string) (found aliases) {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	for _, name := range names {
		if acceptedParameter.MatchString(name) {
			continue
		}
		start := strings.TrimSuffix("param_"+strings.Trim(notAlphanumeric.ReplaceAllString(name, "_"), "_"), "_")
		listed := withHash(start, name)
		for taken[listed] {
			listed = withHash(start, listed)
		}
		taken[listed] = true
		found = append(found, alias{name, listed})
	}
	return found
}

// apply renames the parameters of a flat schema. Each description begins with the name that the script's own texts use.
func (a aliases) apply(schema json.RawMessage) json.RawMessage {
	if len(a) == 0 {
		return schema
	}
	listed := map[string]string{}
	for _, one := range a {
		listed[one.own] = string(plainjson.Quote(one.listed))
	}
	return json.RawMessage(editObject(gjson.ParseBytes(schema), func(keyword string, value gjson.Result) string {
		switch keyword {
		case "required":
			return editArray(value, func(name gjson.Result) string { return cmp.Or(listed[name.Str], name.Raw) })
		case "properties":
			var members []string
			for name, property := range value.ForEach {
				if listed[name.Str] == "" {
					members = append(members, name.Raw+":"+property.Raw)
					continue
				}
				description := strings.TrimSuffix(name.Str+": "+property.Get("description").Str, ": ")
				members = append(members, listed[name.Str]+":"+withMember(property, "description", string(plainjson.Quote(description))))
			}
			return "{" + strings.Join(members, ",") + "}"
		default:
			return value.Raw
		}
	}))
}

// undo gives a call's arguments the script's own names, which a client may also use itself.
func (a aliases) undo(arguments json.RawMessage) (json.RawMessage, error) {
	object := gjson.ParseBytes(arguments)
	if len(a) == 0 || !object.IsObject() {
		return arguments, nil
	}
	own, given := map[string]string{}, object.Map()
	for _, one := range a {
		if given[one.own].Exists() && given[one.listed].Exists() {
			return nil, refusal.Errorf("%s is given twice, since %s is the same parameter: leave one out", one.own, one.listed)
		}
		own[one.listed] = string(plainjson.Quote(one.own))
	}
	var members []string
	for name, value := range object.ForEach {
		members = append(members, cmp.Or(own[name.Str], name.Raw)+":"+value.Raw)
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}"), nil
}

// legend gives the listed name of each parameter that text mentions, to be put after it.
func (a aliases) legend(text string) string {
	var pairs []string
	for _, one := range a {
		if strings.Contains(text, one.own) {
			pairs = append(pairs, one.own+" is "+one.listed)
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return " (" + strings.Join(pairs, ", ") + ")"
}

// explain lets a model find the parameters that a refusal of its input names.
func (a aliases) explain(err error) error {
	refused, ok := errors.AsType[*script.Error](err)
	if !ok || refused.Code != script.CodeInvalidInput {
		return err
	}
	explained := *refused
	explained.Message += a.legend(refused.Message)
	return &explained
}

// rulesInWords is the end of a tool's description.
func rulesInWords(flat flatSchema) string {
	const maxRules = 4 << 10
	if len(flat.rules) == 0 {
		return ""
	}
	rules := clip.Ellipsis(strings.Join(flat.rules, " and "), maxRules)
	return "\n\nThe arguments, together with the user's saved values, must also satisfy this JSON Schema: " + rules + flat.aliases.legend(rules)
}

// ClientNotes says how a tool that can be published is changed for clients, and what some of them may still refuse.
func ClientNotes(tool *script.Tool) (notes []string) {
	if len(toolProblems(tool)) > 0 {
		return nil
	}
	if listed := ListedName(tool.Name); listed != tool.Name {
		notes = append(notes, fmt.Sprintf("the tool is listed as %s, since AI clients refuse a name of more than %d characters: shorten it to choose the name yourself", listed, maxName))
	} else if len(tool.Name) > safeName {
		notes = append(notes, fmt.Sprintf("some AI clients refuse a tool whose name has more than %d characters: shorten it", safeName))
	}
	flat := flatten(tool.InputSchema)
	for _, one := range flat.aliases {
		notes = append(notes, fmt.Sprintf("the parameter %s is listed as %s, since AI clients take only 1 to 64 ASCII letters, digits, _, . and -; the handler gets its own name", one.own, one.listed))
	}
	if len(flat.ruleKeywords) > 0 {
		keywords := strings.Join(slices.Compact(slices.Sorted(slices.Values(flat.ruleKeywords))), ", ")
		notes = append(notes, fmt.Sprintf("AI clients cannot take %s at the top of this inputSchema, so the model reads that rule in the description; each call is still checked against it", keywords))
	}
	return notes
}
