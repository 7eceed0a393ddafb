package store

import "testing"

func TestAChannelHearsOnlyOfWhatItChose(t *testing.T) {
	picky := Channel{OnlyFailures: true, Scripts: map[string]string{"s1": "Probe"}}
	for n, want := range map[Notice]bool{{ScriptID: "s1", Failed: true}: true, {ScriptID: "s1"}: false, {ScriptID: "s2", Failed: true}: false, {Failed: true}: false} {
		if n.concerns(picky, []string{n.ScriptID}) != want || !n.concerns(Channel{}, nil) {
			t.Errorf("%+v, want %t", n, want)
		}
	}
}
