package notify

import (
	"context"
	"encoding/base64"
	"strconv"
	"time"
)

var feishu = bot{
	name:  "Feishu",
	waits: map[int]time.Duration{11232: 10 * time.Second, 11233: 10 * time.Second},
	remedies: map[int]string{
		19021: "check the channel's secret and this machine's clock",
		19022: "add this machine's address to the bot's allowed ones",
		19024: "the message has none of the bot's keywords: use a signature instead",
	},
}

func feishuParts(t Target, m Message) []Part {
	// The limit of 20 KB is on the whole body.
	return layout{19_500, encodedSize}.parts(m, m.Files, func(ctx context.Context, text string) error {
		body := object{"msg_type": "text", "content": object{"text": text}}
		if t.Secret != "" {
			timestamp := strconv.FormatInt(time.Now().Unix(), 10)
			body["timestamp"], body["sign"] = timestamp, base64.StdEncoding.EncodeToString(signer(timestamp+"\n"+t.Secret, "").Sum(nil))
		}
		return feishu.verdict(postJSON(ctx, t.URL, body))
	})
}
