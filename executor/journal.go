package executor

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

const (
	// keptLines is how many lines are kept at each end of a task's log.
	keptLines   = 1000
	maxLineSize = 16 << 10
)

// journal is a task's log and progress.
type journal struct {
	redactor *redact.Redactor
	onEvent  func(Event)

	head, tail []LogLine
	dropped    int
	progress   *Progress
}

func (j *journal) logBundle(bundle inject.LogBundle) {
	j.dropped += bundle.Dropped
	for _, line := range bundle.Lines {
		j.log(LogLine{Time: time.UnixMilli(line.UnixMilli), Message: line.Message, Data: line.Data})
	}
}

func (j *journal) log(line LogLine) {
	if now := time.Now(); now.Sub(line.Time).Abs() > time.Hour { // a page can set its own clock
		line.Time = now
	}
	line.Time = line.Time.UTC().Truncate(time.Millisecond)
	j.redactor.LearnText(line.Message)
	line.Data = j.redactor.Learn(line.Data)
	line.Message = cut(j.redactor.Text(line.Message), maxLineSize)
	if room := maxLineSize - len(line.Message); len(line.Data) > room {
		var text string
		if json.Unmarshal(line.Data, &text) != nil {
			text = string(line.Data)
		}
		line.Data, _ = json.Marshal(cut(text, room)) // a string always encodes
	}

	if len(j.head) < keptLines {
		j.head = append(j.head, line)
	} else if j.tail = append(j.tail, line); len(j.tail) > keptLines {
		j.tail = j.tail[1:]
		j.dropped++
	}
	j.tell(Event{Log: &line})
}

func (j *journal) report(progress Progress) {
	j.progress = &progress
	j.tell(Event{Progress: new(progress)})
}

func (j *journal) tell(event Event) {
	if j.onEvent != nil {
		j.onEvent(event)
	}
}

func (j *journal) lines() []LogLine {
	if j.dropped == 0 || len(j.tail) == 0 {
		return slices.Concat(j.head, j.tail)
	}
	gap := LogLine{Time: j.tail[0].Time, Message: fmt.Sprintf("… %d lines are left out …", j.dropped), Data: fmt.Appendf(nil, `{"omitted":%d}`, j.dropped)}
	return slices.Concat(j.head, []LogLine{gap}, j.tail)
}

// cut shortens text to at most size bytes, and says so.
func cut(text string, size int) string {
	const mark = "… (cut)"
	if len(text) <= size {
		return text
	}
	return clip.Prefix(text, max(0, size-len(mark))) + mark
}
