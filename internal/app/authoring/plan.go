package authoring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/inject"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
)

// Plan is what a script that collects a list is written from. Its texts come from a page, and stay text in the script.
type Plan struct {
	Name string
	// URL is the list's first page, and LandingURL where the site sent the tab from there.
	URL, LandingURL string
	List            List
	// InFrame makes the script turn the pages in a frame of its own, for a pager that loads whole documents.
	InFrame bool
	// reportedTotal is how many records the list has by the page's own data, if that says so.
	reportedTotal int
}

const collectorTemplate = `%s
// When the site changes, these are what you edit.
const LIST = {
%s};
const COLUMNS = [
%s];

const readRows = %s;

SellerFeeds.onTask(async ({ input }) => {
%s});

// The rest is the same for every list of this kind.

%s
`

// Script writes the script. It uses nothing but SellerFeeds, so the extension can run it too.
func (p Plan) Script() ([]byte, error) {
	entry, err := ParseAddress(p.URL)
	if err != nil {
		return nil, err
	}
	if err := checkColumns(p.List.Columns); err != nil {
		return nil, err
	}
	sites := []string{SiteOf(entry)}
	if landing, err := ParseAddress(p.LandingURL); err == nil {
		sites = slices.Compact(append(sites, SiteOf(landing)))
	}
	reader, parts := "readCards", []string{"read", "cards"}
	if p.List.Headings != "" {
		reader, parts = "readTable", []string{"read", "table"}
	}
	if p.List.Total != "" {
		parts = append(parts, "total")
	}
	turn, turnParts := p.turn()
	handler := fmt.Sprintf("  return collect(input, %s);\n", turn)
	if p.InFrame {
		handler, turnParts = "  await openInFrame();\n"+handler, append(turnParts, "frame")
	}
	code := inject.CollectorParts(slices.Concat([]string{"collect"}, turnParts, parts, []string{"login"})...)
	return fmt.Appendf(nil, collectorTemplate, header{
		name: cmp.Or(p.Name, entry.Host()), verb: "collect", description: "Collects a list from all of its pages", sites: sites, entry: literalAddress(entry.Href(false)),
		input:  `{"type":"object","properties":{"maxPages":{"type":"integer","title":"Most pages","description":"Stop after this many pages. Leave it empty for the whole list.","minimum":1}},"additionalProperties":false}`,
		output: `{"type":"object","properties":{"records":{"type":"array","items":` + recordSchema(p.List.Columns) + `}},"required":["records"]}`,
	}, p.listLines(), columnLines(p.List.Columns), reader, handler, code), nil
}

// turn names the function that gets the next records, and the parts that it takes. A list
// without a pager is scrolled, since one that is short today may load more on another day.
func (p Plan) turn() (function string, parts []string) {
	switch pager := p.List.Pager; {
	case pager == nil:
		return "scrollOn", []string{"scroll", "end"}
	case pager.Kind == PagerNone:
		return "async () => null", nil
	case pager.Kind == PagerLink:
		return "followLink", []string{"link", "fetch-page", "pager"}
	case pager.Kind == PagerMore:
		return "loadMore", []string{"more", "click", "pager", "end"}
	case p.List.Virtual != "":
		return "scrollThenClick", []string{"virtual", "click", "pager"}
	default:
		return "clickNext", []string{"click", "pager"}
	}
}

func (p Plan) listLines() string {
	pager := cmp.Or(p.List.Pager, &Pager{})
	total := p.List.Total
	if pager.Kind == PagerNone {
		total = ""
	}
	virtual := p.List.Virtual
	if pager.Kind != PagerClick {
		virtual = ""
	}
	var lines strings.Builder
	for _, line := range members(
		member{"rows", p.List.Selector}, member{"headings", p.List.Headings}, member{"pageSize", p.List.Count}, member{"total", total},
		member{"virtual", virtual}, member{"next", pager.Next}, member{"nextText", pager.NextText}, member{"numbered", pager.Numbered},
	) {
		fmt.Fprintf(&lines, "  %s,\n", line)
	}
	return lines.String()
}

func columnLines(columns []Column) string {
	var lines strings.Builder
	for _, c := range columns {
		fmt.Fprintf(&lines, "  { %s },\n", strings.Join(members(
			member{"name", c.Name}, member{"heading", c.Heading}, member{"selector", c.Selector}, member{"attribute", c.Attribute},
			member{"own", c.Own}, member{"many", c.Many}, member{"optional", c.Optional},
		), ", "))
	}
	return lines.String()
}

// member is one of a JavaScript object.
type member struct {
	name  string
	value any
}

// members writes those that have a value.
func members(all ...member) (written []string) {
	for _, m := range all {
		if m.value == "" || m.value == false || m.value == (*string)(nil) {
			continue
		}
		value, _ := plainjson.Marshal(m.value) // texts, numbers and booleans always encode
		written = append(written, m.name+": "+string(value))
	}
	return written
}
