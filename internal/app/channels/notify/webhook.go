package notify

import (
	"bytes"
	"context"
	"encoding/hex"
	"io"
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

func webhookBody(m Message, s *plainjson.Stream) any {
	files := make([]webhookFile, len(m.Files))
	for i, f := range m.Files {
		files[i] = webhookFile{File: f.File, URL: f.URL}
		if utf8.Valid(f.Content) && bytes.IndexByte(f.Content, 0) < 0 {
			files[i].Content = s.TextBytes(f.Content)
		} else {
			files[i].Encoding, files[i].Content = "base64", s.Base64(f.Content)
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
	report := m.Report.Within(s)
	report.Evidence = nil
	return struct {
		Event string `json:"event"`
		task.Report
		Files   []webhookFile    `json:"files"`
		Changes []changes.Change `json:"changes,omitzero"`
	}{m.Event, report, files, m.Changes}
}

// webhookParts never holds the whole body. It encodes it once for its size, once to sign it, and once to send it.
func webhookParts(t Target, m Message) []Part {
	var stream plainjson.Stream
	stream.Value = webhookBody(m, &stream)
	body, err := plainjson.Pieces(&stream)
	if err != nil {
		return []Part{{0, func(context.Context) error { return err }}}
	}
	size, _ := plainjson.Write(io.Discard, body) // that cannot fail
	return []Part{{size, func(ctx context.Context) error {
		header, timestamp := jsonHeader(), strconv.FormatInt(time.Now().Unix(), 10)
		header.Set("X-Feedwright-Event", m.Event)
		header.Set("X-Feedwright-Delivery", m.ID)
		header.Set("X-Feedwright-Timestamp", timestamp)
		if t.Secret != "" {
			mac := signer(t.Secret, m.ID+"."+timestamp+".")
			_, _ = plainjson.Write(mac, body) // a hash takes everything
			header.Set("X-Feedwright-Signature", "sha256="+hex.EncodeToString(mac.Sum(nil)))
		}
		reader, writer := io.Pipe()
		defer reader.Close()
		go func() {
			_, err := plainjson.Write(writer, body)
			writer.CloseWithError(err)
		}()
		_, err := post(ctx, t.URL, header, reader, size)
		return err
	}}}
}
