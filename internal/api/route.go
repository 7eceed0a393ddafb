package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
)

// smallBody limits a request that holds only names and settings. Larger limits add it as room for those.
const smallBody = 64 << 10

// route describes an operation.
type route struct {
	// id names it in generated clients. at is its method and its path below the prefix.
	id, at, summary string
	// status defaults to 200, and maxBody to smallBody.
	status  int
	maxBody int64
	// multipart marks a route whose body is a form with a file.
	multipart bool
}

func (r route) operation() huma.Operation {
	const slowestUpload = 100 << 10 // bytes a second
	method, path, _ := strings.Cut(r.at, " ")
	noun, _, _ := strings.Cut(path[1:], "/")
	limit := cmp.Or(r.maxBody, smallBody)
	middlewares := huma.Middlewares{limitBody(limit)}
	if r.multipart {
		middlewares = append(middlewares, readUpload)
	}
	return huma.Operation{
		OperationID: r.id, Method: method, Path: prefix + path, Summary: r.summary, Tags: []string{noun},
		DefaultStatus: r.status, MaxBodyBytes: limit, Middlewares: middlewares,
		BodyReadTimeout: readTimeout + time.Duration(limit/slowestUpload)*time.Second,
	}
}

// limitBody refuses a body that announces too much before any is read, and removes what an upload left on disk.
func limitBody(limit int64) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		if r.ContentLength > limit {
			errTooLarge(limit).write(w)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, limit)
		defer func() {
			if r.MultipartForm != nil {
				_ = r.MultipartForm.RemoveAll()
			}
		}()
		next(ctx)
	}
}

// readUpload reads a multipart body before huma does, which would blame the client for a full disk.
func readUpload(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	_ = ctx.SetReadDeadline(time.Now().Add(ctx.Operation().BodyReadTimeout)) // else the usual one holds
	err := r.ParseMultipartForm(humago.MultipartMaxMemory)
	_, diskFailed := errors.AsType[*fs.PathError](err)
	tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case diskFailed:
		errorBodyOf(ctx.Context(), err).write(w)
	case isTooLarge:
		errTooLarge(tooLarge.Limit).write(w)
	case err != nil:
		refuse(http.StatusUnprocessableEntity, "body: this is not a whole multipart/form-data body").write(w)
	default:
		next(ctx)
	}
}

func errTooLarge(limit int64) *errorBody {
	return refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than this route's limit of %d KiB", limit>>10))
}

// register adds an operation whose errors are the app's.
func register[I, O any](a *API, op huma.Operation, handler func(context.Context, *I) (*O, error)) {
	huma.Register(a.huma, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handler(ctx, in)
		if err != nil {
			body := errorBodyOf(ctx, err)
			return nil, huma.ErrorWithHeaders(body, body.headers())
		}
		return out, nil
	})
}

type reply[T any] struct{ Body T }

// handle adds a route that answers with JSON.
func handle[I, O any](a *API, r route, handler func(context.Context, *I) (O, error)) {
	register(a, r.operation(), func(ctx context.Context, in *I) (*reply[O], error) {
		body, err := handler(ctx, in)
		return &reply[O]{body}, err
	})
}

// handleSilent is handleOne for a route that answers 204.
func handleSilent(a *API, r route, use func(ctx context.Context, id string) error) {
	register(a, r.operation(), func(ctx context.Context, in *byID) (*struct{}, error) {
		return &struct{}{}, use(ctx, in.ID)
	})
}

// handleStream adds a route that writes its own answer, of the given media type.
func handleStream[I any](a *API, r route, mediaType string, handler func(context.Context, *I) (http.HandlerFunc, error)) {
	op := r.operation()
	op.Responses = map[string]*huma.Response{"200": {
		Description: "OK", Content: map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
	}}
	register(a, op, func(ctx context.Context, in *I) (*huma.StreamResponse, error) {
		write, err := handler(ctx, in)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humago.Unwrap(ctx)
			write(w, r)
		}}, err
	})
}

type byID struct {
	ID string `path:"id"`
}

// handleOne adds a route that needs nothing but the id, or the name, in its path.
func handleOne[O any](a *API, r route, use func(ctx context.Context, id string) (O, error)) {
	handle(a, r, func(ctx context.Context, in *byID) (O, error) { return use(ctx, in.ID) })
}

func encodeJSON(w io.Writer, value any) error {
	if report, ok := value.(*task.Report); ok && report != nil {
		value = report.Stream()
	}
	pieces, err := plainjson.Pieces(value)
	if err != nil {
		return err
	}
	if _, err := plainjson.Write(w, pieces); err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n")
	return err
}

// decodeJSON quotes nothing of a body that it refuses, as the standard errors do.
func decodeJSON(data []byte, v any) error {
	if !utf8.Valid(data) {
		return errors.New("this is not UTF-8: send the JSON in that encoding")
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("this is not valid JSON, at byte %d", syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the value that ends at byte %d has the wrong type, or is out of range", mismatch.Offset)
	}
	return err
}

// parseDuration takes "" as zero.
func parseDuration(field, text string) (time.Duration, error) {
	d, err := time.ParseDuration(cmp.Or(text, "0"))
	if err != nil || d < 0 {
		return 0, refusal.Errorf("%s must be a length of time with its unit, such as 30s or 5m", field)
	}
	return d, nil
}

// orZero stands in for a body that may be left out.
func orZero[T any](body *T) T {
	return *cmp.Or(body, new(T))
}
