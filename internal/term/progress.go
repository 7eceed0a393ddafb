package term

import (
	"strconv"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/kit/spool"
)

const (
	eraseLine      = "\r\x1b[K"
	barWidth       = 30
	redrawInterval = 30 * time.Millisecond
)

// Progress draws a bar on a terminal's last line, and does nothing elsewhere. A total of zero is unknown.
// Notes follow the bar.
func (p *Printer) Progress(current, total float64, notes ...string) {
	if p.columns == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if spooled, ok := p.w.(*spool.Writer); ok && spooled.Busy() {
		return // a paused terminal needs no bars, and may not answer a question about its width
	}
	p.bar = truncate(strings.Join(append([]string{progressBar(current, total)}, notes...), "  "), p.columns()-1)
	// A script may report each of a million rows; the terminal must not slow it down.
	if time.Since(p.drawnAt) >= redrawInterval || current == total {
		p.drawnAt = time.Now()
		p.writeLocked(eraseLine + p.bar)
	}
}

// EndProgress removes the bar.
func (p *Printer) EndProgress() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != "" {
		p.bar, p.drawnAt = "", time.Time{}
		p.writeLocked(eraseLine)
	}
}

// progressBar uses ASCII, as block characters are two cells wide in Chinese consoles.
func progressBar(current, total float64) string {
	number := func(f float64) string { return strconv.FormatFloat(f, 'g', 10, 64) }
	if total <= 0 {
		return number(current) + " done"
	}
	filled := int(min(max(current/total, 0), 1) * barWidth)
	return "[" + strings.Repeat("=", filled) + strings.Repeat(" ", barWidth-filled) + "] " + number(current) + "/" + number(total)
}
