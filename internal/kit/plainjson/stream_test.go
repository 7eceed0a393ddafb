package plainjson

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestALongStringMayBeCutAnywhere(t *testing.T) {
	const tricky = `\\\"台\ud83d\ude00\\u0041\ud800\ud83d\ude00😀\n\udc00\ud800`
	for shift := range len(tricky) + 2 {
		value := []byte(`"` + strings.Repeat("x", PieceSize-shift) + tricky + `"`)
		var want string
		if err := json.Unmarshal(value, &want); err != nil {
			t.Fatal(err)
		}
		if got := Text(value); got != want {
			t.Errorf("shifted by %d, it ends in %q", shift, got[PieceSize-shift:])
		}
	}
}

func TestMembersAndItems(t *testing.T) {
	members := maps.Collect(Members([]byte(` {"a":0, "\u0061" : [ 1.50 , {"b":"]"} ], "":null} `)))
	if want := map[string]json.RawMessage{"a": []byte(`[ 1.50 , {"b":"]"} ]`), "": []byte("null")}; !reflect.DeepEqual(members, want) {
		t.Errorf("the members are %s", members)
	}
	if items := maps.Collect(Items(members["a"])); !reflect.DeepEqual(items, map[int]json.RawMessage{0: []byte("1.50"), 1: []byte(`{"b":"]"}`)}) {
		t.Errorf("the items are %v", items)
	}
	if len(maps.Collect(Members(members["a"])))+len(maps.Collect(Items(nil))) > 0 {
		t.Error("another kind of value has parts")
	}
}

func TestAStreamIsWhatMarshalGives(t *testing.T) {
	for _, repeats := range []int{0, 1, PieceSize / 4} {
		text := strings.Repeat("台<\"\n😀.", repeats)
		var s Stream
		s.Value = map[string]any{"z": s.Raw(Quote(text)), "y": s.Text(text), "b": s.TextBytes([]byte(text)), "a": s.Base64([]byte(text))}
		want, _ := Marshal(map[string]any{"z": text, "y": text, "b": text, "a": []byte(text)})
		pieces, err := Pieces(&s)
		if err != nil {
			t.Fatal(err)
		}
		for piece := range pieces {
			if len(piece) > 2*PieceSize || !utf8.Valid(piece) {
				t.Fatalf("a piece of %d bytes is too long, or cuts a character", len(piece))
			}
		}
		var got bytes.Buffer
		if size, err := Write(&got, pieces); err != nil || size != len(want) || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("with %d repeats, %d bytes differ from the %d wanted: %v", repeats, size, len(want), err)
		}
	}
}
