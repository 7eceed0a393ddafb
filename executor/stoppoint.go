package executor

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"golang.org/x/net/html"

	"github.com/feedwright/feedwright/executor/internal/devtools"
	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/script"
)

// Chrome's parser lets other code run only when it meets a script. In a page whose head has none,
// document-start would come when the body is there already. Such a page gets a script that does nothing.

// refreshFound is our own event: the content of the meta refresh in the page that is about to be shown.
// At document-start the shim cannot see it yet.
var refreshFound = cdp.Event[string]{Method: "Feedwright.refreshFound"}

func (t *tab) needsStopPoint(answer fetch.EventRequestPaused) bool {
	return t.kind.pauseAt == script.DocumentStart && answer.ResponseStatusCode != 0 && !isRedirect(answer) && !isAttachment(answer) &&
		strings.HasPrefix(strings.ToLower(header(answer, "Content-Type")), "text/html")
}

func (t *tab) addStopPoint(answer fetch.EventRequestPaused) {
	reply, _ := devtools.Call(context.Background(), t.session, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: answer.RequestID}) // without a body there is nothing to add
	body, added := t.withStopPoint(reply.Body)
	if !added {
		devtools.Post(t.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: answer.RequestID})
		return
	}
	headers := slices.DeleteFunc(slices.Clone(answer.ResponseHeaders), func(entry *fetch.HeaderEntry) bool {
		return len(unpackedHeader(http.Header{entry.Name: nil})) == 0
	})
	devtools.Post(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: answer.RequestID, ResponseCode: answer.ResponseStatusCode, ResponsePhrase: cmp.Or(answer.ResponseStatusText, "Unknown"), ResponseHeaders: headers, Body: body,
	})
}

func (t *tab) withStopPoint(page []byte) (_ []byte, added bool) {
	head := scanHead(page)
	if head.refresh != "" {
		t.events.Put(devtools.Encode(refreshFound, head.refresh))
	}
	isUTF16 := bytes.HasPrefix(page, []byte("\xff\xfe")) || bytes.HasPrefix(page, []byte("\xfe\xff"))
	if head.hasScript || len(page) == 0 || isUTF16 {
		return page, false
	}
	return slices.Concat(page[:head.start], []byte(inject.StopPoint), page[head.start:]), true
}

// pageHead describes what comes before a page's body.
type pageHead struct {
	// start is the offset of the first content, after the doctype and the tags <html> and <head>.
	start     int
	hasScript bool
	refresh   string
}

func scanHead(page []byte) (head pageHead) {
	rest := bytes.TrimPrefix(page, []byte("\uFEFF"))
	head.start = len(page) - len(rest)
	opening, inText := true, false
	for tokens := html.NewTokenizer(bytes.NewReader(rest)); tokens.Next() != html.ErrorToken; {
		length, token := len(tokens.Raw()), tokens.Token()
		isTag := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
		switch {
		case token.Type == html.TextToken && !inText && strings.Trim(token.Data, " \t\r\n\f") != "":
			return head
		case !isTag || token.Data == "html" || token.Data == "head":
			opening = opening && token.Type != html.EndTagToken
		case !slices.Contains([]string{"base", "link", "meta", "noscript", "script", "style", "title"}, token.Data):
			return head
		default:
			opening = false
			head.hasScript = head.hasScript || token.Data == "script"
			if token.Data == "meta" && strings.EqualFold(attribute(token, "http-equiv"), "refresh") {
				head.refresh = attribute(token, "content")
			}
		}
		inText = isTag && slices.Contains([]string{"noscript", "script", "style", "title"}, token.Data)
		if opening {
			head.start += length
		}
	}
	return head
}

func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
