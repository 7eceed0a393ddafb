package jscheck

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// ManagerUses lists where source calls GM_name or GM.name, each under that whole Name.
// It leaves out a function that the code defines itself, or tests with typeof.
func ManagerUses(source string) []Member {
	var uses []Member
	leftOut := map[string]bool{}
	code := dotted(source)
	for i, t := range code {
		m := mention{code, i}
		name, last := t.Text, m
		if name == "GM" && m.at(1).IsDot() {
			name, last = "GM."+m.at(2).Text, m.moved(2)
		} else if !strings.HasPrefix(name, "GM_") && name != "GM" {
			continue
		}
		if before := m.at(-1).Kind; before == js.TypeofToken || before == js.FunctionToken || last.isAssigned() {
			leftOut[name] = true
		}
		if m.isGlobal() && last.isCalled() {
			uses = append(uses, Member{t.Text, name, t.Line})
		}
	}
	return slices.DeleteFunc(uses, func(m Member) bool { return leftOut[m.Name] || leftOut[m.Global] })
}
