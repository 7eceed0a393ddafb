package script

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"
)

func TestLongBase64IsDecodedInPlace(t *testing.T) {
	want := bytes.Repeat([]byte("\xfb\xff\xfe\x00a"), 1000)
	padded := base64.StdEncoding.EncodeToString(want)
	for _, text := range []string{padded, base64.RawURLEncoding.EncodeToString(want), strings.ReplaceAll(padded, "+", "\r\n+") + "\n"} {
		if got, err := decodeBase64([]byte(text)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%.20q gave %d bytes: %v", text, len(got), err)
		}
	}
	if _, err := decodeBase64([]byte(padded + padded)); err == nil {
		t.Error("padding in the middle was accepted")
	}
}
