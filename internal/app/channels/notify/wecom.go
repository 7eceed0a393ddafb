package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"
	"time"
)

const (
	weComMinFile, weComMaxFile = 6, 20_000_000
	// weComMaxFiles is half of a minute's messages.
	weComMaxFiles = 10
)

var weCom = bot{
	name:     "WeCom",
	waits:    map[int]time.Duration{45009: time.Minute, 45033: 10 * time.Second},
	remedies: map[int]string{93000: botIsGone},
}

func weComParts(t Target, m Message) []Part {
	var uploads []Part
	var uncarried []File
	for _, f := range m.Files {
		if f.Size < weComMinFile || f.Size > weComMaxFile || len(uploads) == weComMaxFiles {
			uncarried = append(uncarried, f)
		} else {
			uploads = append(uploads, Part{f.Size, func(ctx context.Context) error { return sendWeComFile(ctx, t, f) }})
		}
	}
	texts := layout{2048, func(text string) int { return len(text) }}.parts(m, uncarried, func(ctx context.Context, text string) error {
		return weCom.verdict(postJSON(ctx, t.URL, object{"msgtype": "text", "text": object{"content": text}}))
	})
	return append(texts, uploads...)
}

func sendWeComFile(ctx context.Context, t Target, f File) error {
	address, err := url.Parse(t.URL)
	if err != nil {
		return err
	}
	query := address.Query()
	query.Set("type", "file")
	address = address.ResolveReference(&url.URL{Path: "upload_media", RawQuery: query.Encode()})

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	disposition := multipart.FileContentDisposition("media", strings.ReplaceAll(oneLine(f.Name), `"`, "_"))
	field, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {fmt.Sprintf("%s; filelength=%d", disposition, f.Size)},
		"Content-Type":        {"application/octet-stream"},
	})
	if err == nil {
		_, err = field.Write(f.Content)
	}
	if err = errors.Join(err, form.Close()); err != nil {
		return err
	}
	answer, err := post(ctx, address.String(), http.Header{"Content-Type": {form.FormDataContentType()}}, &body, body.Len())
	if err = weCom.verdict(answer, err); err != nil {
		return err
	}
	var uploaded struct {
		MediaID string `json:"media_id"`
	}
	if json.Unmarshal(answer, &uploaded) != nil || uploaded.MediaID == "" {
		return fmt.Errorf("the upload of %s got no media_id: %s", f.Name, answer)
	}
	return weCom.verdict(postJSON(ctx, t.URL, object{"msgtype": "file", "file": object{"media_id": uploaded.MediaID}}))
}
