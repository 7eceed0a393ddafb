package script

import (
	"slices"
	"strings"

	"github.com/feedwright/feedwright/script/internal/jscheck"
)

// The functions of userscript managers that a script can be granted.
var (
	valueFunctions   = []string{"GM_getValue", "GM_setValue", "GM_deleteValue", "GM_listValues"}
	managerFunctions = slices.Concat(valueFunctions, []string{"GM_xmlhttpRequest", "GM_addStyle", "GM_log", "GM_info"})
)

// KeepsValues reports whether the script is granted a function that reads or changes its stored values.
func (s *Script) KeepsValues() bool {
	return slices.ContainsFunc(s.Grants, func(name string) bool { return slices.Contains(valueFunctions, name) })
}

// underscored turns GM.name into GM_name. One function differs in its case too.
func underscored(name string) string {
	if name == "GM.xmlHttpRequest" {
		return "GM_xmlhttpRequest"
	}
	return strings.Replace(name, "GM.", "GM_", 1)
}

func (p *parser) addGrant(d directive) {
	switch name := underscored(d.value); {
	case name == "none", name == "":
	case name == "unsafeWindow":
		p.enterMainWorld(d)
	case !slices.Contains(managerFunctions, name):
		p.warnf(d.line, "@grant %s is not provided: remove it, and the code that needs it", d.value)
	case !slices.Contains(p.Grants, name):
		p.Grants = append(p.Grants, name)
	}
}

// checkGrants warns once of each function that the code uses without its grant.
func (p *parser) checkGrants() {
	if !strings.Contains(p.Source, "GM") {
		return
	}
	available := append([]string{"GM_info"}, p.Grants...)
	for _, use := range jscheck.ManagerUses(p.Source) {
		if name := underscored(use.Name); slices.Contains(managerFunctions, name) && !slices.Contains(available, name) {
			p.warnf(use.Line, "%s is used without its grant: add the line // @grant %s", use.Name, use.Name)
			available = append(available, name)
		}
	}
}
