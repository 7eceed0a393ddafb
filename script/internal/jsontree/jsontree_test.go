package jsontree

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func TestKeepsOrderAndDigits(t *testing.T) {
	value, err := Parse([]byte(` {"z": 1, "a": [12345678901234567890, 1.10, "<台>"], "z": null} `), 2)
	if want := `{"z":null,"a":[12345678901234567890,1.10,"<台>"]}`; err != nil || string(value.Clone().JSON()) != want {
		t.Errorf("got %s, %v", value.JSON(), err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,true,null,"\n"]}`, `{"a":1,}`, `[1 2]`, `{"a"}`, `{"a":}`, `1 1`, `]`, `[}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Parse(text, 64)
		if err != nil {
			return
		}
		for _, written := range [][]byte{text, value.JSON()} {
			var want any
			decoder := json.NewDecoder(bytes.NewReader(written))
			decoder.UseNumber()
			if !json.Valid(written) || decoder.Decode(&want) != nil || !reflect.DeepEqual(value.Any(), want) {
				t.Errorf("%s was read as %s", written, value.JSON())
			}
		}
	})
}
