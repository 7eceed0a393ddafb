package clip

import "testing"

func TestEllipsisKeepsWholeCharacters(t *testing.T) {
	for size, want := range []string{"…", "a…", "a…", "a…", "a灯…", "a灯b", "a灯b"} {
		if got := Ellipsis("a灯b", size); got != want {
			t.Errorf("in %d bytes: %q, want %q", size, got, want)
		}
	}
}
