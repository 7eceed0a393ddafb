package runner

import (
	"github.com/feedwright/feedwright/internal/store"
)

// StopCause says why a batch stopped, for programs. [Batch.Reason] says it for people.
type StopCause = store.StopCause

// The causes that front ends tell apart. The store lists all.
const (
	StopByHand        = store.StopByHand
	StopInterrupted   = store.StopInterrupted
	StopRowsNotStored = store.StopRowsNotStored
	StopFailures      = store.StopFailures
)

// The stops whose reason is always the same.
var (
	stoppedByHand = store.Stop{Cause: StopByHand, Reason: "it was stopped by hand"}
	interrupted   = store.Stop{Cause: StopInterrupted, Reason: "it was interrupted"}
	rowsNotStored = store.Stop{Cause: StopRowsNotStored, Reason: "it was interrupted before its rows were stored: start it again from its file"}
	takenOver     = store.Stop{Cause: store.StopTakenOver, Reason: "a command took it over"}
	abandoned     = store.Stop{Cause: store.StopAbandoned, Reason: "the command that ran it has ended"}
)

func stoppedBy(err error) store.Stop { return store.Stop{Cause: store.StopError, Reason: err.Error()} }
