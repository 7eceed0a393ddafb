package profiles

// Settings say how the browser presents itself. An empty field leaves the browser's own value.
type Settings struct {
	UserAgent string `json:"userAgent,omitempty"`
}
