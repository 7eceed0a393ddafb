package jscheck

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// A Member is a place where the code takes a property of a global.
type Member struct {
	Global, Name string
	Line         int
}

// Members lists where source takes a property of one of the globals, after a dot or by destructuring.
// It leaves out a property that the code sets itself, or tests with typeof.
func Members(source string, globals ...string) []Member {
	var members []Member
	leftOut := map[Member]bool{}
	code := dotted(source)
	for i, t := range code {
		m := mention{code, i}
		if !slices.Contains(globals, t.Text) || !m.isGlobal() {
			continue
		}
		if !m.at(1).IsDot() {
			members = append(members, m.destructured()...)
			continue
		}
		name := m.at(2)
		if m.at(-1).Kind == js.TypeofToken || m.moved(2).isAssigned() {
			leftOut[Member{Global: t.Text, Name: name.Text}] = true
		}
		if js.IsIdentifierName(name.Kind) {
			members = append(members, Member{t.Text, name.Text, name.Line})
		}
	}
	return slices.Compact(slices.DeleteFunc(members, func(m Member) bool { return leftOut[Member{Global: m.Global, Name: m.Name}] }))
}

// destructured lists a and b where m ends "{a, b: c} = m". A pattern with defaults or inner patterns gives nothing.
func (m mention) destructured() (members []Member) {
	if m.at(-1).Kind != js.EqToken || m.at(-2).Kind != js.CloseBraceToken {
		return nil
	}
	for part := m.moved(-3); part.at(0).Kind != js.OpenBraceToken; part = part.moved(-1) {
		t, before := part.at(0), part.at(-1).Kind
		if !js.IsIdentifierName(t.Kind) && t.Kind != js.CommaToken && t.Kind != js.ColonToken {
			return nil
		}
		if before == js.OpenBraceToken || before == js.CommaToken {
			members = append(members, Member{m.at(0).Text, t.Text, t.Line})
		}
	}
	slices.Reverse(members)
	return members
}
