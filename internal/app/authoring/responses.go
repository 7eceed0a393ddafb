package authoring

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// Response is one of a page's own JSON requests.
type Response struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Body is the start of what the request sent.
	Body   string `json:"body,omitempty"`
	Status int    `json:"status"`
	// Sample is the reply as JSON text, with its lists and long texts shortened.
	Sample string `json:"sample"`

	// longest is the length of the reply's longest list, and total what it says of the number on all pages.
	longest, total int
}

const (
	maxResponses     = 12
	maxResponsesSize = 7 << 10
)

// jsonResponses lists each address once, in the order of the requests. Of too many it keeps the largest, which are likeliest to hold the data.
func jsonResponses(trace *runner.Trace) []Response {
	type sized struct {
		Response
		order, size int
	}
	var found []sized
	seen := map[string]bool{}
	for order, entry := range trace.Traffic.Entries {
		reply := strings.TrimSpace(entry.Response.Content.Text)
		response := Response{Method: entry.Request.Method, URL: clip.Ellipsis(entry.Request.URL, 300), Status: entry.Response.Status}
		if entry.Request.PostData != nil {
			response.Body = clip.Ellipsis(entry.Request.PostData.Text, 200)
		}
		key := response.Method + response.URL + response.Body
		isData := strings.EqualFold(entry.Kind, "xhr") || strings.EqualFold(entry.Kind, "fetch")
		if !isData || seen[key] || !gjson.Valid(reply) || gjson.Parse(reply).Type != gjson.JSON {
			continue
		}
		seen[key], response.Sample = true, string(trace.Redactor.Learn(shorten(gjson.Parse(reply), 0)))
		response.count(gjson.Parse(reply), 0)
		found = append(found, sized{response, order, len(reply)})
	}
	slices.SortStableFunc(found, func(a, b sized) int { return cmp.Compare(b.size, a.size) })
	found = found[:min(len(found), maxResponses)]
	room := maxResponsesSize
	for i := range found { // a large reply gets up to a third of what is left
		found[i].Sample = clip.Ellipsis(found[i].Sample, max(room/3, 150))
		room -= len(found[i].Sample) + len(found[i].URL) + len(found[i].Body)
		if room < 0 {
			found = found[:i+1]
			break
		}
	}
	slices.SortFunc(found, func(a, b sized) int { return cmp.Compare(a.order, b.order) })
	responses := make([]Response, len(found))
	for i, response := range found {
		responses[i] = response.Response
	}
	return responses
}

var totalName = regexp.MustCompile(`(?i)^(count|total(_?(count|num|size|rows|records|items|elements))?|recordsTotal)$`)

func (r *Response) count(value gjson.Result, depth int) {
	if value.IsArray() {
		r.longest = max(r.longest, int(value.Get("#").Int()))
	}
	if !value.IsObject() || depth == 3 {
		return
	}
	for key, member := range value.ForEach {
		if totalName.MatchString(key.Str) {
			r.total = max(r.total, int(member.Int()))
		}
		r.count(member, depth+1)
	}
}

// shorten keeps the shape of a value: each key, and the first item of each list.
func shorten(value gjson.Result, depth int) json.RawMessage {
	const deepest, mostKeys = 8, 60
	var parts [][]byte
	switch {
	case value.Type == gjson.String:
		return plainjson.Quote(clip.Ellipsis(value.Str, maxSampleSize))
	case value.Type != gjson.JSON:
		return json.RawMessage(value.Raw)
	case depth == deepest:
		return plainjson.Quote("…")
	case value.IsArray():
		if count := value.Get("#").Int(); count > 0 {
			parts = append(parts, shorten(value.Get("0"), depth+1))
			if count > 1 {
				parts = append(parts, plainjson.Quote("… "+strconv.FormatInt(count-1, 10)+" more"))
			}
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	}
	for key, member := range value.ForEach {
		if len(parts) == mostKeys {
			break
		}
		parts = append(parts, slices.Concat(plainjson.Quote(key.Str), []byte(":"), shorten(member, depth+1)))
	}
	return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
}
