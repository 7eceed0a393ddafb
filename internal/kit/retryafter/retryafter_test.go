package retryafter

import (
	"net/http"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for value, want := range map[string]time.Duration{
		" 7 ": 7 * time.Second, "": 0, "-1": 0, "soon": 0, "99999999999999": 0, "Thu, 01 Jan 1970 00:00:00 GMT": 0,
	} {
		if got := Parse(value); got != want {
			t.Errorf("%q is %s, want %s", value, got, want)
		}
	}
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	if got := Parse(tomorrow); got.Round(time.Hour) != 24*time.Hour {
		t.Errorf("%q is %s", tomorrow, got)
	}
}
