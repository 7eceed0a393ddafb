package publishing

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// filesArgument carries the content of a call's files, in the form that a result's files have.
const filesArgument = "_files"

const filesSchema = `{"type":"array","description":"The content of each file. A field with format \"file\" holds the name of one of these, and never a path.",` +
	`"items":{"type":"object","required":["name","content"],"properties":{"name":{"type":"string"},"content":{"type":"string"},` +
	`"encoding":{"type":"string","enum":["base64"],"description":"Leave it out for text."}}}}`

// withFilesArgument adds that argument to a tool's schema.
func withFilesArgument(schema json.RawMessage) json.RawMessage {
	root := gjson.ParseBytes(schema)
	properties := withMember(root.Get("properties"), filesArgument, filesSchema)
	return json.RawMessage(withMember(root, "properties", properties))
}

// takeFiles separates a call's files from its input.
func takeFiles(arguments json.RawMessage) (json.RawMessage, runner.Uploads, error) {
	given := "null"
	input := editObject(gjson.ParseBytes(arguments), func(key string, value gjson.Result) string {
		if key != filesArgument {
			return value.Raw
		}
		given = value.Raw
		return ""
	})
	malformed := refusal.Errorf(`%s must be a list of {name, content}, with the encoding "base64" for content that is not text`, filesArgument)
	var files []struct {
		Name, Encoding string
		Content        *string
	}
	if json.Unmarshal([]byte(given), &files) != nil {
		return nil, nil, malformed
	}
	uploads := runner.Uploads{}
	for _, f := range files {
		if f.Content == nil || (f.Encoding != "" && f.Encoding != "base64") {
			return nil, nil, malformed
		}
		content := *f.Content
		if f.Encoding == "base64" {
			decoded, err := base64.StdEncoding.DecodeString(content)
			if err != nil {
				return nil, nil, refusal.Errorf("the content of %q is not valid base64: encode it again", f.Name)
			}
			content = string(decoded)
		}
		if err := uploads.Add(f.Name, strings.NewReader(content)); err != nil {
			return nil, nil, err
		}
	}
	return json.RawMessage(input), uploads, nil
}
