package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slackParts(t Target, m Message) []Part {
	size := func(text string) int { return utf8.RuneCountInString(slackEscapes.Replace(text)) }
	// Slack splits what is longer than 4,000 characters, wherever that falls.
	return layout{4000, size}.parts(m, m.Files, func(ctx context.Context, text string) error {
		// To unfurl a signed link, Slack would download the file.
		answer, err := postJSON(ctx, t.URL, object{"text": slackEscapes.Replace(text), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
		var reply struct{ OK bool }
		if err != nil || string(bytes.TrimSpace(answer)) == "ok" || (json.Unmarshal(answer, &reply) == nil && reply.OK) {
			return err
		}
		return fmt.Errorf("the answer is not Slack's \"ok\": %s", answer)
	})
}
