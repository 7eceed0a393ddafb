package executor

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/linger"
	"github.com/feedwright/feedwright/script"
)

const (
	// maxValuesSize and maxValues limit a script's values, all of which go into the browser with each task.
	maxValuesSize = 8 << 20
	maxValues     = 100_000
	// savePatience is how long values may take to be saved once their task has been stopped.
	savePatience = 30 * time.Second
)

// Values are what a script keeps with GM_setValue, as JSON by key.
type Values struct {
	// Stored is what the script finds at the start of the task.
	Stored map[string]json.RawMessage
	// Save, if set, is given changes while the task runs, one call at a time. A nil value is a deletion.
	// Run returns after the last call, and an error fails the task.
	Save func(ctx context.Context, changes map[string]json.RawMessage) error
}

// valueKeeper follows a script's values from page to page. It saves changes in the
// background, many at once, so that a script that sets thousands waits for few writes.
type valueKeeper struct {
	ctx  context.Context // saving begins in the task's event loop, and outlasts it
	stop func()
	save func(context.Context, map[string]json.RawMessage) error
	// Only the task's goroutine touches current and size.
	current map[string]json.RawMessage
	size    int

	saver   sync.WaitGroup
	mu      sync.Mutex
	unsaved map[string]json.RawMessage
	saving  bool
	err     error
}

func newValueKeeper(ctx context.Context, values Values) *valueKeeper {
	k := &valueKeeper{save: values.Save, current: map[string]json.RawMessage{}, unsaved: map[string]json.RawMessage{}}
	k.ctx, k.stop = linger.After(ctx, savePatience)
	for key, value := range values.Stored {
		k.current[key] = value
		k.size += len(key) + len(value)
	}
	return k
}

func (k *valueKeeper) pairs() (pairs [][2]string) {
	for _, key := range slices.Sorted(maps.Keys(k.current)) {
		pairs = append(pairs, [2]string{key, string(k.current[key])})
	}
	return pairs
}

func (k *valueKeeper) change(change inject.ValueChange) error {
	var value json.RawMessage
	size := k.size
	old, exists := k.current[change.Key]
	if exists {
		size -= len(change.Key) + len(old)
	}
	if change.JSON == "" {
		delete(k.current, change.Key)
	} else {
		value = json.RawMessage(change.JSON)
		size += len(change.Key) + len(value)
		if (size > maxValuesSize && size > k.size) || (!exists && len(k.current) >= maxValues) {
			return failure(script.CodeScriptError, "a script may keep %d values, of %d MiB in all: remove old ones with GM_deleteValue, or clear the script's values", maxValues, maxValuesSize>>20)
		}
		if !json.Valid(value) {
			return failure(script.CodeScriptError, "GM_setValue was given a value that JSON cannot hold")
		}
		k.current[change.Key] = value
	}
	if k.size = size; k.save == nil {
		return nil
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	k.unsaved[change.Key] = value
	if !k.saving && k.err == nil {
		k.saving = true
		k.saver.Go(k.saveChanges)
	}
	return k.err
}

func (k *valueKeeper) saveChanges() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for len(k.unsaved) > 0 && k.err == nil {
		changes := k.unsaved
		k.unsaved = map[string]json.RawMessage{}
		k.mu.Unlock()
		err := k.save(k.ctx, changes)
		k.mu.Lock()
		if err != nil {
			k.err = notSaved(err)
		}
	}
	k.saving = false
}

func notSaved(err error) error {
	code := script.CodeCrashed
	if failed, ok := errors.AsType[*script.Error](err); ok {
		code, err = failed.Code, errors.New(failed.Message)
	}
	return failure(code, "the script's values could not be saved: %v", err)
}

// awaitSaved returns when every change so far is saved, or cannot be. A nil keeper has none.
func (k *valueKeeper) awaitSaved() error {
	if k == nil {
		return nil
	}
	k.saver.Wait()
	return k.err
}

// endValues fails a task whose values were lost, but never hides why a task had already failed.
func (t *task) endValues(err error) error {
	if t.values == nil {
		return err
	}
	defer t.values.stop()
	lost := t.values.awaitSaved()
	if err == nil {
		return lost
	}
	if lost != nil && !errors.Is(err, lost) {
		t.warn("%s", t.classify(lost).Message)
	}
	return err
}
