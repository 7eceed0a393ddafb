package notify

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

type webhookFile struct {
	task.File
	URL      string `json:"url,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Content  string `json:"content"`
}

func webhookBody(m Message) any {
	files := make([]webhookFile, len(m.Files))
	for i, f := range m.Files {
		files[i] = webhookFile{File: f.File, URL: f.URL}
		if utf8.Valid(f.Content) && bytes.IndexByte(f.Content, 0) < 0 {
			files[i].Content = string(f.Content)
		} else {
			files[i].Encoding, files[i].Content = "base64", base64.StdEncoding.EncodeToString(f.Content)
		}
	}
	if m.Report == nil {
		body := object{"event": m.Event, "message": paragraphs(m.Title, m.Text, m.Footer), "links": task.List[script.Link](m.Links), "files": files}
		if m.Subject != nil {
			body[m.Event] = m.Subject
		}
		if m.Changes != nil {
			body["changes"] = m.Changes
		}
		return body
	}
	report := *m.Report
	report.Evidence = nil
	return struct {
		Event string `json:"event"`
		task.Report
		Files   []webhookFile    `json:"files"`
		Changes []changes.Change `json:"changes,omitzero"`
	}{m.Event, report, files, m.Changes}
}

func webhookParts(t Target, m Message) []Part {
	body, err := plainjson.Marshal(webhookBody(m))
	return []Part{{len(body), func(ctx context.Context) error {
		if err != nil {
			return err
		}
		header, timestamp := jsonHeader(), strconv.FormatInt(time.Now().Unix(), 10)
		header.Set("X-Feedwright-Event", m.Event)
		header.Set("X-Feedwright-Delivery", m.ID)
		header.Set("X-Feedwright-Timestamp", timestamp)
		if t.Secret != "" {
			header.Set("X-Feedwright-Signature", "sha256="+hex.EncodeToString(sign(t.Secret, []byte(m.ID+"."+timestamp+"."), body)))
		}
		_, err := post(ctx, t.URL, header, body)
		return err
	}}}
}
