package notify

import (
	"context"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

const (
	cutNote = "… [cut: the rest is in the history]"
	// maxTexts keeps one result with a thousand links from flooding a chat.
	maxTexts = 5
)

// layout fits a message into a service's texts.
type layout struct {
	limit int
	// size measures a text as the service does.
	size func(string) int
}

func (l layout) fits(text string) bool {
	return len(text) <= utf8.UTFMax*l.limit && l.size(text) <= l.limit
}

// texts cuts the message's own text if it must, but never a link: those go on in further texts.
func (l layout) texts(m Message, uncarried []File) []string {
	lines := m.references(uncarried, defuse)
	title, text := defuse(clip.Ellipsis(oneLine(m.Title), 300)), defuse(clip.Prefix(m.Text, utf8.UTFMax*l.limit+utf8.UTFMax))
	compose := func(text, references string) string { return paragraphs(title, text, references, defuse(m.Footer)) }

	inline := strings.Join(lines, "\n")
	if whole := compose(text, inline); l.fits(whole) {
		return []string{whole}
	}
	var rest []string
	if l.fits(compose(text, "")) || len(inline) > l.limit/3 || l.size(inline) > l.limit/3 {
		inline, rest = "", l.pack(m, lines)
	}
	if !l.fits(compose(text, inline)) {
		note := m.Sprintf(cutNote)
		tooLong := sort.Search(len(text), func(n int) bool { return !l.fits(compose(clip.Prefix(text, n)+note, inline)) })
		text = clip.Prefix(text, max(tooLong-1, 0)) + note
	}
	return append([]string{compose(text, inline)}, rest...)
}

// pack puts whole lines into as few texts as it can, and counts those that it leaves out.
func (l layout) pack(m Message, lines []string) (texts []string) {
	note := func(left int) string { return m.Sprintf("[%d more links or files are in the history]", left) }
	room := l.limit - l.size("\n"+note(len(lines)))
	free, left := 0, 0
	for _, line := range lines {
		switch size := l.size("\n" + line); {
		case size <= free:
			texts[len(texts)-1] += "\n" + line
			free -= size
		case size <= room && len(texts) < maxTexts-1:
			texts, free = append(texts, line), room-size
		default:
			left++
		}
	}
	switch {
	case left == 0:
	case len(texts) == 0:
		texts = []string{note(left)}
	default:
		texts[len(texts)-1] += "\n" + note(left)
	}
	return texts
}

// parts makes a part of each text.
func (l layout) parts(m Message, uncarried []File, send func(ctx context.Context, text string) error) (parts []Part) {
	for _, text := range l.texts(m, uncarried) {
		parts = append(parts, Part{send: func(ctx context.Context) error { return send(ctx, text) }})
	}
	return parts
}

// mention matches Feishu's <at>, WeCom's and Slack's <@…>, Slack's <!…>, and each one's word for everyone.
var mention = regexp.MustCompile(`(?i)<\s*(at\b|[@!])|@(_?all\b|everyone\b|channel\b|here\b|所有人|全体成员)`)

var lookalikes = strings.NewReplacer("<", "＜", "@", "＠")

// defuse keeps a mention readable, but writes it with full-width signs, which notify nobody.
func defuse(text string) string { return mention.ReplaceAllStringFunc(text, lookalikes.Replace) }
