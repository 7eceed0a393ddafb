package executor

import (
	"encoding/json"

	"github.com/feedwright/feedwright/profiles"
)

// These pass between a page and a person who sees it from another machine. They serve the console, and are no part of the public API.

// Viewer is the person's side. The page waits for its functions, which several goroutines call.
type Viewer struct {
	Gestures <-chan Gesture
	// Size, if set, is the size of the pages in place of the profile's, for a small screen.
	Size profiles.Viewport
	// OnPicture gets a JPEG whenever the page has changed.
	OnPicture func(jpeg []byte)
	OnState   func(ViewState)
	// OnPointed, if set, gets the answer to each [GesturePoint] and [GestureLook]: nil if the page gave none.
	OnPointed func(answer json.RawMessage)
}

// ViewState is what a window shows around its page.
type ViewState struct {
	URL string `json:"url"`
	// Dialog, if set, holds the page up until an [GestureAnswer].
	Dialog *Dialog `json:"dialog,omitempty"`
}

// Dialog is a page's alert, confirm, prompt or beforeunload.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// GestureKind says what a [Gesture] is.
type GestureKind string

// The kinds, each with the fields that it reads.
const (
	GestureMove    GestureKind = "move"    // X, Y, Held
	GesturePress   GestureKind = "press"   // X, Y, Clicks
	GestureRelease GestureKind = "release" // X, Y, Clicks
	GestureScroll  GestureKind = "scroll"  // X, Y, DeltaX, DeltaY
	GestureKey     GestureKind = "key"     // Text, such as "a" or "Control+Backspace"
	GestureInsert  GestureKind = "insert"  // Text, pasted or composed with an input method
	GestureOpen    GestureKind = "open"    // Text, a web address; the first may have a Size
	GestureBack    GestureKind = "back"    // closes a pop-up that has nowhere to go back to
	GestureReload  GestureKind = "reload"
	GestureAnswer  GestureKind = "answer" // Accept, Text
	GestureDone    GestureKind = "done"
	GesturePoint   GestureKind = "point" // X, Y, Question; the page hears nothing of it
	GestureLook    GestureKind = "look"  // Question; the same, but not the person's own doing
)

// Gesture is one thing that the person did.
type Gesture struct {
	Action GestureKind `json:"action"`
	// X and Y are fractions of the picture's width and height.
	X      float64           `json:"x"`
	Y      float64           `json:"y"`
	Held   bool              `json:"held"`
	Clicks int64             `json:"clicks"`
	DeltaX float64           `json:"deltaX"`
	DeltaY float64           `json:"deltaY"`
	Text   string            `json:"text"`
	Accept bool              `json:"accept"`
	Size   profiles.Viewport `json:"size"`
	// Question is for inject/inspect/pointing.js.
	Question json.RawMessage `json:"question,omitempty"`
}
