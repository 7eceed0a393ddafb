package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/store"
)

const tasksURI = "feedwright://tasks/"

func reportURI(id string) string { return tasksURI + id + "/report" }

func fileURI(id string, number int) string { return fmt.Sprintf("%s%s/files/%d", tasksURI, id, number) }

// addResources adds templates only: a list would show one client the tasks of another.
func (s *Server) addResources() {
	s.sdk.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "task_file", URITemplate: tasksURI + "{task_id}/files/{number}", Description: "A file of a task. get_report gives its uri.",
	}, s.readResource)
	s.sdk.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "task_report", URITemplate: reportURI("{task_id}"), MIMEType: "application/json", Description: "What get_report gives, whole, however large.",
	}, s.readResource)
}

func (s *Server) readResource(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	contents, err := s.resource(ctx, req.Params.URI)
	if store.IsNotFound(err) {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	} else if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: s.explain(err)}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}

func (s *Server) resource(ctx context.Context, uri string) (*mcp.ResourceContents, error) {
	id, part, _ := strings.Cut(strings.TrimPrefix(uri, tasksURI), "/")
	if _, err := s.config.App.Publishing.Task(ctx, id); err != nil {
		return nil, err
	}
	t, err := s.config.App.Runner.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	if uri == reportURI(id) {
		whole, err := plainjson.Marshal(publicPart(t))
		return &mcp.ResourceContents{Text: string(whole)}, err
	}
	// The attachments after the files are evidence, which shows the logged-in page.
	number, err := strconv.Atoi(strings.TrimPrefix(part, "files/"))
	if err != nil || number < 1 || number > len(t.Files) {
		return nil, &store.NotFoundError{Kind: "file", Name: part}
	}
	content, err := s.config.App.Runner.Attachment(ctx, id, number-1)
	return fileContents(t.Files[number-1].Name, content), err
}

func fileContents(name string, content []byte) *mcp.ResourceContents {
	mediaType := mime.TypeByExtension(path.Ext(name))
	if len(content) > 0 && utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 {
		return &mcp.ResourceContents{MIMEType: cmp.Or(mediaType, "text/plain"), Text: string(content)}
	}
	if content == nil {
		content = []byte{} // the SDK would leave out both empty text and a nil blob
	}
	return &mcp.ResourceContents{MIMEType: cmp.Or(mediaType, "application/octet-stream"), Blob: content}
}
