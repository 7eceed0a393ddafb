// Package screen is what passes between a browser's page and a person who sees it from another machine.
package screen

// Viewer is the person's side. The page waits for its functions, which several goroutines call.
type Viewer struct {
	Gestures <-chan Gesture
	// OnPicture gets a JPEG whenever the page has changed.
	OnPicture func(jpeg []byte)
	OnState   func(State)
}

// State is what a window shows around its page.
type State struct {
	URL string `json:"url"`
	// Dialog, if set, holds the page up until an [Answer].
	Dialog *Dialog `json:"dialog,omitempty"`
}

// Dialog is a page's alert, confirm, prompt or beforeunload.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Action is a kind of gesture.
type Action string

// The actions, each with the fields that it reads.
const (
	Move    Action = "move"    // X, Y, Held
	Press   Action = "press"   // X, Y, Clicks
	Release Action = "release" // X, Y, Clicks
	Scroll  Action = "scroll"  // X, Y, DeltaX, DeltaY
	Key     Action = "key"     // Text, such as "a" or "Control+Backspace"
	Insert  Action = "insert"  // Text, pasted or composed with an input method
	Open    Action = "open"    // Text, a web address
	Back    Action = "back"    // closes a pop-up that has nowhere to go back to
	Reload  Action = "reload"
	Answer  Action = "answer" // Accept, Text
	Done    Action = "done"
)

// Gesture is one thing that the person did.
type Gesture struct {
	Action Action `json:"action"`
	// X and Y are fractions of the picture's width and height.
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Held   bool    `json:"held"`
	Clicks int64   `json:"clicks"`
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
	Text   string  `json:"text"`
	Accept bool    `json:"accept"`
}
