package notify

import (
	"context"
	"encoding/base64"
	"net/url"
	"strconv"
	"time"
)

const contentRefused = "DingTalk's filter refuses a link or a word in this message: change the script's text, or use another kind of channel"

var dingTalk = bot{
	name:  "DingTalk",
	waits: map[int]time.Duration{130101: 10 * time.Minute, 410100: 10 * time.Minute, 660026: time.Minute},
	final: []int{400013, 430101, 430102, 430103, 430104},
	remedies: map[int]string{
		90030:  "the organisation's allowance of bot messages is used up: ask its DingTalk administrator",
		300005: botIsGone, 400101: botIsGone, 400106: botIsGone,
		400013: "the bot's group has been dissolved: add a channel for another group",
		400102: "the bot is turned off: ask the group's administrator to turn it on",
		430101: contentRefused, 430102: contentRefused, 430103: contentRefused, 430104: contentRefused,
		310000: "check the channel's secret, this machine's clock and the bot's security settings",
	},
}

func dingTalkParts(t Target, m Message) []Part {
	// The limit of 20,000 bytes is on the whole body.
	return layout{19_500, encodedSize}.parts(m, m.Files, func(ctx context.Context, text string) error {
		address, err := url.Parse(t.URL)
		if err != nil {
			return err
		}
		if t.Secret != "" {
			query, timestamp := address.Query(), strconv.FormatInt(time.Now().UnixMilli(), 10)
			query.Set("timestamp", timestamp)
			query.Set("sign", base64.StdEncoding.EncodeToString(signer(t.Secret, timestamp+"\n"+t.Secret).Sum(nil)))
			address.RawQuery = query.Encode()
		}
		return dingTalk.verdict(postJSON(ctx, address.String(), object{"msgtype": "text", "text": object{"content": text}}))
	})
}
