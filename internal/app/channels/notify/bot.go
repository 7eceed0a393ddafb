package notify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
)

const botIsGone = "copy the bot's URL again; the bot may have been removed"

// bot reads the answers of Feishu, DingTalk or WeCom, which report errors inside HTTP 200.
type bot struct {
	name string
	// waits has the wait that follows each rate error, and remedies what to do about some others.
	waits    map[int]time.Duration
	remedies map[int]string
	// final lists the errors that the same message would always get.
	final []int
}

// verdict takes what [post] returned. Only a code of 0 is a success.
func (b bot) verdict(answer []byte, err error) error {
	var reply struct {
		Code, ErrCode, StatusCode json.Number // which may stand in quotes
		Msg, ErrMsg               string
	}
	_ = json.Unmarshal(answer, &reply) // what is not JSON has no code
	code, noCode := strconv.Atoi(string(cmp.Or(reply.ErrCode, reply.Code, reply.StatusCode)))
	switch {
	case noCode != nil && err == nil:
		return fmt.Errorf("the answer is not %s's, so check the channel's URL: %s", b.name, answer)
	case noCode != nil || code == 0:
		return err
	}
	failure := &Failure{Reason: fmt.Sprintf("%s answered %d: %s", b.name, code, cmp.Or(reply.ErrMsg, reply.Msg)), Wait: b.waits[code]}
	failure.Final = slices.Contains(b.final, code)
	if remedy := b.remedies[code]; remedy != "" {
		failure.Reason += " (" + remedy + ")"
	}
	if refused, ok := errors.AsType[*Failure](err); ok {
		failure.Wait, failure.Final = max(failure.Wait, refused.Wait), failure.Final || refused.Final
	}
	return failure
}
