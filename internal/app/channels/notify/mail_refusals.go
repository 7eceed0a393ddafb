package notify

import (
	"errors"
	"fmt"
	"net/textproto"
	"regexp"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/feedwright/feedwright/internal/kit/clip"
)

// A reply from 500 means "never", but QQ Mail, NetEase and Gmail also give one for a limit that passes.
// Only its words tell the two apart. The codes with a colon are NetEase's.
var (
	dailyLimit = regexp.MustCompile(`(?i)\b(5\.4\.5|daily\s.{0,30}(limit|quota)|SubmissionQuotaExceeded|MI:STC|RP:TRC|HL:ITC)`)
	briefLimit = regexp.MustCompile(`(?i)\b(frequency\slimit|rate\s(limit|exceeded)|too\smany\s(connect|messages|login)|MI:SFQ|RP:QRC|HL:IFC)`)
)

// mailFailure says whether and when to try again after an error of the mail library.
func mailFailure(err error) error {
	var code int
	if refused, ok := errors.AsType[*mail.SendError](err); ok {
		code, err = refused.ErrorCode(), refused
	}
	reply, beforeLetter := errors.AsType[*textproto.Error](err)
	if code == 0 && !beforeLetter {
		return err
	}
	failure := &Failure{Reason: err.Error(), Wait: limitWait(err.Error())}
	// The library has no type for a failed login.
	if beforeLetter && reply.Code >= 500 && strings.Contains(failure.Reason, "SMTP AUTH") {
		// QQ Mail's 535 lists a limit among its possible causes. Repeating a wrong password can lock the account.
		if reply.Code == 535 || failure.Wait == 0 {
			return loginFailure(reply)
		}
	}
	failure.Final = code >= 500 && failure.Wait == 0
	return failure
}

func limitWait(reply string) time.Duration {
	switch {
	case dailyLimit.MatchString(reply):
		return time.Hour
	case briefLimit.MatchString(reply):
		return 5 * time.Minute
	default:
		return 0
	}
}

func loginFailure(reply *textproto.Error) *Failure {
	remedy := "add the channel again with the right password: QQ Mail and 163 Mail need an authorisation code, and Gmail an app password"
	if strings.Contains(reply.Msg, "5.7.139") {
		remedy = "Microsoft takes no password for this mailbox: send from another provider's"
	}
	return &Failure{Final: true, Reason: fmt.Sprintf("the mail server refused the login with %d: %s (%s)", reply.Code, clip.Ellipsis(reply.Msg, 180), remedy)}
}
