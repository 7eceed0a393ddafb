package mcpserver

import (
	"bytes"
	"image/jpeg"
	"image/png"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/authoring"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

const (
	maxTriedData = 12 << 10
	maxStack     = 2 << 10
	// maxImage stays below a megabyte in base64, which some clients refuse.
	maxImage = 600 << 10
)

// tryReport is a [report] with what only the script's author may see.
type tryReport struct {
	*report
	DataStart string           `json:"public_report_start,omitempty"`
	Problems  []script.Problem `json:"problems,omitempty"`
	Warnings  []string         `json:"warnings,omitempty"`
	Page      *executor.Page   `json:"final_page,omitempty"`
	Log       []string         `json:"log,omitempty"`
	Outline   string           `json:"outline,omitempty"`
	Refused   []string         `json:"refused_sites,omitempty"`
}

func answerTry(tried authoring.Tried) (*mcp.CallToolResult, error) {
	t := tried.Report
	r := tryReport{
		report: publicPart(t), Problems: firstOf(tried.Problems), Warnings: firstOf(t.Warnings), Page: t.Page,
		Log: authoring.LogTail(t.Logs, func(masked string) string { return masked }), Outline: tried.Outline, Refused: tried.Refused,
	}
	if t.Page != nil {
		t.Page.URL = clip.Ellipsis(t.Page.URL, maxStack)
	}
	if t.Error != nil {
		r.Error.Line, r.Error.Stack = tried.Line, clip.Ellipsis(t.Error.Stack, maxStack)
	}
	if len(t.Data) > maxTriedData {
		r.PublicReport, r.DataStart = nil, clipEscaped(string(t.Data), maxTriedData)
		r.note("The data has %d bytes, and only its start is shown. get_report gives all of it.", len(t.Data))
	}
	if err := r.shorten(1); err != nil {
		return nil, err
	}
	r.note("%s", refusedNote(tried.Refused))
	picture := imageOf(tried.Screenshot)
	if picture == nil && tried.Screenshot != nil {
		r.note("The screenshot is too large to send.")
	}
	result, err := answer(r)
	if err != nil {
		return nil, err
	}
	if picture != nil {
		result.Content = append(result.Content, picture)
	}
	result.IsError = t.Status != task.Succeeded
	return result, nil
}

// imageOf is nil for no screenshot, and for one that is too large even as a JPEG.
func imageOf(screenshot []byte) *mcp.ImageContent {
	if len(screenshot) > 0 && len(screenshot) <= maxImage {
		return &mcp.ImageContent{MIMEType: "image/png", Data: screenshot}
	}
	picture, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return nil
	}
	var smaller bytes.Buffer
	if jpeg.Encode(&smaller, picture, &jpeg.Options{Quality: 50}) != nil || smaller.Len() > maxImage {
		return nil
	}
	return &mcp.ImageContent{MIMEType: "image/jpeg", Data: smaller.Bytes()}
}
