package script

import (
	"slices"
	"strings"

	"github.com/feedwright/feedwright/script/internal/jscheck"
)

// members are those of the runtime's globals. A test compares them with what a running script sees.
var members = map[string][]string{
	"SellerFeeds": {"emit", "fetch", "log", "onTask"},
	"Feedwright":  {"click", "expect", "fill", "nextPage", "page", "press", "screenshot", "waitFor"},
}

// inherited are the members that every object has, and that a script may well use.
var inherited = []string{"constructor", "hasOwnProperty", "toString", "valueOf"}

func (p *parser) checkMembers() {
	for _, m := range jscheck.Members(p.Source, "SellerFeeds", "Feedwright") {
		switch known := members[m.Global]; {
		case m.Global == "Feedwright" && p.Mode == ModeOffscreen:
			p.warnf(m.Line, "Feedwright.%.100s does not exist in offscreen mode, which opens no page: use page mode or driver mode", m.Name)
		case m.Global == "Feedwright" && m.Name == "nextPage" && p.Mode == ModeDriver:
			p.warnf(m.Line, "Feedwright.nextPage is for page mode: remove it, since in driver mode the handler goes on after a navigation")
		case !slices.Contains(known, m.Name) && !slices.Contains(inherited, m.Name):
			p.warnf(m.Line, "%s.%.100s does not exist: use one of %s", m.Global, m.Name, strings.Join(known, ", "))
		}
	}
}
