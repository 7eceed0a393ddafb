// Package profiles describes a browser identity: how the browser presents
// itself, and the cookies and storage that make up a login.
package profiles

import (
	"context"
	"sync"
)

// Profile stands in for a person's own logged-in browser.
type Profile struct {
	// Name tells profiles apart. Tasks of different profiles never share state.
	Name     string
	Settings Settings
	// Store keeps the login between tasks.
	Store Store
	// OnLoss, if set, is told what a person's login has that cannot be kept. For a task that is a warning.
	OnLoss func(note string)
}

// New returns a profile whose login lives in memory, starting from state.
func New(name string, state State) *Profile {
	return &Profile{Name: name, Store: &memoryStore{state: state}}
}

// Store keeps a profile's state. It is read before each task, and read and told of
// changes every second while one runs, so that several browsers can share one login.
type Store interface {
	Load(ctx context.Context) (State, error)
	// Save applies changes to the latest state, as [State.Apply] does, in one step.
	Save(ctx context.Context, changes Changes) error
}

type memoryStore struct {
	mu    sync.Mutex
	state State
}

func (m *memoryStore) Load(context.Context) (State, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.state, nil
}

func (m *memoryStore) Save(_ context.Context, changes Changes) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state = m.state.Apply(changes)
	return nil
}
