package api

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/task"
)

var errBadCursor = refusal.New("the cursor is not one of this list's: give the 'next' of the previous page")

// Paging asks for one page of a list. It is exported because huma sees no other embedded type.
type Paging struct {
	Cursor string `query:"cursor" doc:"The previous page's next."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

type page[T any] struct {
	Items task.List[T] `json:"items"`
	Next  string       `json:"next,omitempty" doc:"The cursor of the next page, which may be empty. Absent on the last."`
}

// pageOf wraps the items that the database found for p.
func pageOf[T any](items []T, p Paging, cursor func(T) string) page[T] {
	if len(items) < p.Limit {
		return page[T]{Items: items}
	}
	return page[T]{Items: items, Next: cursor(items[len(items)-1])}
}

// handleList adds a route for a list that the app returns whole. It is paged in the order of its unique key.
func handleList[L ~[]T, T any](a *API, r route, list func(context.Context) (L, error), key func(T) string) {
	handle(a, r, func(ctx context.Context, p *Paging) (page[T], error) {
		after, err := base64.RawURLEncoding.DecodeString(p.Cursor)
		if err != nil {
			return page[T]{}, errBadCursor
		}
		all, err := list(ctx)
		all = slices.DeleteFunc(all, func(item T) bool { return key(item) <= string(after) })
		slices.SortFunc(all, func(x, y T) int { return strings.Compare(key(x), key(y)) })
		return pageOf(all[:min(len(all), p.Limit)], *p, func(last T) string {
			return base64.RawURLEncoding.EncodeToString([]byte(key(last)))
		}), err
	})
}
