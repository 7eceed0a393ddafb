package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

var riskMeanings = map[string]string{
	"main-world":      "runs code among the page's own scripts, which can see that code's input",
	"eval":            "runs text as code, with eval",
	"new-function":    "runs text as code, with new Function",
	"cookie":          "uses the site's cookies",
	"storage":         "uses the site's storage",
	"navigation":      "can leave the page",
	"undeclared-host": "sends a request to an address outside its sites",
}

var modeMeanings = map[script.Mode]string{
	script.ModePage:      "runs in the site's page",
	script.ModeOffscreen: "opens no page",
	script.ModeDriver:    "runs outside the page, and drives a tab from page to page",
}

// factRows is a table of labels and values.
type factRows [][]string

func (f *factRows) add(label string, values ...string) {
	for _, value := range values {
		if value != "" {
			*f, label = append(*f, []string{label, value}), ""
		}
	}
}

// addContents marks whatever the changes name.
func (f *factRows) addContents(s scripts.Contents, changes scripts.Changes) {
	mark := func(marked []string, subject, remark string) string {
		if slices.Contains(marked, subject) {
			return remark
		}
		return ""
	}
	var sites, libraries, tools, templates, warnings []string
	for _, site := range s.Sites {
		sites = append(sites, site+mark(changes.NewSites, site, "  (NEW)"))
	}
	for _, l := range s.Libraries {
		pinned := "no hash given"
		if l.Pinned {
			pinned = "hash checked"
		}
		libraries = append(libraries, fmt.Sprintf("%s, %d bytes, %s", l.Location, l.Size, pinned)+
			mark(changes.NewLibraries, l.Location, "  (NEW)")+mark(changes.ChangedLibraries, l.Location, "  (CHANGED)"))
	}
	for _, t := range s.Tools {
		tools = append(tools, strings.TrimSuffix(t.Name+": "+cmp.Or(t.Description, t.Title), ": "))
	}
	for _, t := range s.Templates {
		templates = append(templates, cmp.Or(t.Title, "(no title)"))
	}
	for _, w := range s.Warnings {
		warnings = append(warnings, fmt.Sprintf("line %d: %s", w.Line, w.Message))
	}
	f.add("about", s.Description)
	f.add("mode", fmt.Sprintf("%s (%s)", s.Mode, modeMeanings[s.Mode]))
	f.add("tools", tools...)
	f.add("templates", templates...)
	f.add("warnings", warnings...)
	f.add("gives up", slices.Concat(changes.DroppedSites, changes.DroppedLibraries)...)
	// These come last, so that no long description can push them off the screen.
	f.add("risks", describeRisks(s.Risks, changes.EntersMainWorld)...)
	f.add("libraries", libraries...)
	f.add("sites", sites...)
}

// describeRisks gives each kind one line, so that a thousand of one cannot push the sites off the screen.
func describeRisks(risks []script.Risk, mainWorldIsNew bool) []string {
	var kinds, lines []string
	found := map[string][]int{}
	for _, risk := range risks {
		if found[risk.Kind] == nil {
			kinds = append(kinds, risk.Kind)
		}
		found[risk.Kind] = append(found[risk.Kind], risk.Line)
	}
	for _, kind := range kinds {
		line := fmt.Sprintf("%s: %s (line %d", kind, riskMeanings[kind], found[kind][0])
		if more := len(found[kind]) - 1; more > 0 {
			line += fmt.Sprintf(", and %d more", more)
		}
		if line += ")"; kind == "main-world" && mainWorldIsNew {
			line += "  (NEW)"
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return []string{"none found"}
	}
	return lines
}

// printReview puts the facts after the diff, next to the question.
func printReview(p *term.Printer, r *scripts.Review) {
	heading, changes := r.Name+" "+r.Version, scripts.Changes{}
	if r.Installed != nil {
		if changes = r.Changes; r.Version != r.Installed.Version {
			heading = fmt.Sprintf("%s %s -> %s", r.Name, r.Installed.Version, r.Version)
		}
		printDiff(p, r.Diff)
	}
	var rows factRows
	rows.add("namespace", r.Namespace)
	rows.add("from", r.Origin)
	rows.add("updates from", r.UpdateAddress)
	if r.EndsUpdates {
		rows.add("updates", "this version has no address to update from, so the script gets no more updates")
	}
	rows.addContents(r.Contents, changes)
	p.Printf("%s\n", term.Bold(term.Line(heading)))
	p.Table(nil, rows)
	p.Printf("\n")
}

func printDiff(p *term.Printer, diff string) {
	for line := range strings.Lines(diff) {
		switch line = strings.TrimSuffix(line, "\n"); {
		case strings.HasPrefix(line, "+"):
			p.Printf("%s\n", term.Green(line))
		case strings.HasPrefix(line, "-"):
			p.Printf("%s\n", term.Red(line))
		default:
			p.Printf("%s\n", line)
		}
	}
	p.Printf("\n")
}

func printNumbered(p *term.Printer, source string) {
	number := 0
	for line := range strings.Lines(source) {
		number++
		p.Printf("%s  %s\n", term.Dim(fmt.Sprintf("%4d", number)), strings.TrimRight(line, "\r\n"))
	}
	p.Printf("\n")
}
