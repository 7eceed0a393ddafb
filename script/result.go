package script

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/script/internal/schema"
	"github.com/feedwright/feedwright/script/internal/urlpattern"
)

// A Result is what a handler returned.
type Result struct {
	Message string
	Data    json.RawMessage // nil if there is none
	Links   []Link
	Files   []File
	// Warnings says what was left out, and how Data breaks the tool's outputSchema.
	Warnings []string
}

// A Link leads to an HTTPS page.
type Link struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

var resultKeys = []string{"message", "data", "links", "files"}

// DecodeResult reads the JSON of what the handler returned; empty stands for undefined.
// Data may be a slice of returned. The error is an [*Error] with [CodeInvalidResult].
// The Result then holds what could be read.
func (c *Call) DecodeResult(returned []byte) (Result, error) {
	var r Result
	switch {
	case len(returned) > MaxResultSize:
		return r, errorf(CodeInvalidResult, "the result is larger than the limit of %d MiB: return less, or split the work into several tasks", MaxResultSize>>20)
	case isAbsent(returned):
		return r, nil
	case !json.Valid(returned):
		return r, errorf(CodeInvalidResult, "the result cannot be read as JSON: return plain values, nested less deeply")
	}

	parts := maps.Collect(plainjson.Members(returned))
	if !slices.ContainsFunc(resultKeys, func(key string) bool { return parts[key] != nil }) {
		parts = map[string]json.RawMessage{"data": returned}
	}
	r.Message, r.Data = asText(parts["message"]), parts["data"]
	if len(r.Data) < len(returned)/2 {
		r.Data = bytes.Clone(r.Data) // so that the rest can be freed
	}
	r.readLinks(parts["links"])
	r.checkData(c.Tool.output)
	err := r.readFiles(parts["files"])

	maps.DeleteFunc(parts, func(key string, _ json.RawMessage) bool { return slices.Contains(resultKeys, key) })
	if len(parts) > 0 {
		r.warnf("the result's other keys were left out (%.200s): put them under data", strings.Join(slices.Sorted(maps.Keys(parts)), ", "))
	}
	return r, err
}

func (r *Result) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func isAbsent(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

// asText returns a string's content, and any other value's JSON.
func asText(value json.RawMessage) string {
	if isAbsent(value) {
		return ""
	}
	return plainjson.Text(value)
}

func (r *Result) checkData(output *schema.Schema) {
	if output == nil || r.Data == nil {
		return
	}
	if violations, err := output.ValidateJSON(r.Data, "data"); err != nil {
		r.warnf("data has a number too large to check against outputSchema: return it as a string")
	} else if len(violations) > 0 {
		r.warnf("data breaks the tool's outputSchema: %s", schema.Summary(violations))
	}
}

func (r *Result) readLinks(value json.RawMessage) {
	const maxWarnings = 20
	var links []json.RawMessage
	if !isAbsent(value) && json.Unmarshal(value, &links) != nil {
		r.warnf("links was left out: make it an array of {title, url}")
	}
	dropped := 0
	for i, written := range links {
		var link map[string]json.RawMessage
		_ = json.Unmarshal(written, &link) // what is no object has no url
		address := asText(link["url"])
		u, _ := urlpattern.ParseURL(address)
		if u.Scheme != "https" {
			if dropped++; dropped <= maxWarnings {
				r.warnf("links[%d] was left out: make it {title, url}, with a url that starts with https://", i)
			}
			continue
		}
		// Only a browser is sure to read such an address as it was checked.
		if !strings.HasPrefix(address, "https://") || strings.ContainsFunc(address, func(r rune) bool { return r < ' ' || r == '\\' }) {
			address = u.Href
		}
		r.Links = append(r.Links, Link{Title: cmp.Or(asText(link["title"]), address), URL: address})
	}
	if dropped > maxWarnings {
		r.warnf("%d more links were left out for the same reason", dropped-maxWarnings)
	}
}

// readFiles fails for a file that cannot be kept: a task that lost one has not succeeded.
func (r *Result) readFiles(value json.RawMessage) (err error) {
	isFile := func(item json.RawMessage) bool { return isAbsent(item) || plainjson.Kind(item) == '{' }
	var files []map[string]json.RawMessage
	wellFormed := isAbsent(value) || plainjson.Kind(value) == '['
	for _, item := range plainjson.Items(value) {
		files, wellFormed = append(files, maps.Collect(plainjson.Members(item))), wellFormed && isFile(item)
	}
	if !wellFormed {
		return errorf(CodeInvalidResult, "files must be an array of {name, format, content}")
	}
	names := fileNames{}
	for i, file := range files {
		content, complaint := fileContent(file)
		if complaint == "" {
			r.Files = append(r.Files, File{names.claim(asText(file["name"])), asText(file["format"]), content})
		} else if err == nil {
			err = errorf(CodeInvalidResult, "files[%d] %s", i, complaint)
		}
	}
	return err
}

func fileContent(file map[string]json.RawMessage) (content []byte, complaint string) {
	// A Blob or an ArrayBuffer arrives as {}, with its bytes already lost.
	if !bytes.HasPrefix(file["content"], []byte(`"`)) {
		return nil, `must have a string as its content: use JSON.stringify for data, or base64 with encoding: "base64" for bytes`
	}
	content = make([]byte, 0, len(file["content"]))
	for piece := range plainjson.TextPieces(file["content"]) {
		content = append(content, piece...)
	}
	switch strings.ToLower(asText(file["encoding"])) {
	case "", "utf-8", "utf8":
		return content, ""
	case "base64":
		content, err := decodeBase64(content)
		if err != nil {
			return nil, `has content that is not base64: encode it with btoa, and leave out any "data:" prefix`
		}
		return content, ""
	default:
		return nil, `has an unknown encoding: use "base64", or leave it out for text`
	}
}
