package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app/publishing"
	"github.com/feedwright/feedwright/internal/app/scripts/library"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

func newCheckCommand(c *cli) *cobra.Command {
	var urls []string
	cmd := &cobra.Command{
		Use:   "check SCRIPT...",
		Short: "Find mistakes and risks in scripts, without running them",
		Long: `Show each script's sites, tools, risks and mistakes. No browser is started and no
request is made. The exit status is 1 if any script has an error.

SCRIPT is a file, or an installed script's id or name.`,
		Example: `  feedwright check *.user.js
  feedwright check product.user.js --url https://shop.example/product/A1`,
		Args:              takes(1, -1),
		ValidArgsFunction: completeAnyScript,
		RunE: func(cmd *cobra.Command, args []string) error {
			var entries []checkEntry
			var status error
			for _, file := range expandPatterns(args) {
				s, err := c.anyScript(cmd)(file) // a mistake in the script is among its problems
				if err != nil && task.IsFault(task.Failure(err).Code) {
					return err
				}
				entry := checkScript(s, file, urls)
				entries = append(entries, entry)
				if !entry.valid {
					status = exitFailed
				}
			}
			if err := c.printChecks(entries); err != nil {
				return err
			}
			return status
		},
	}
	cmd.Flags().StringArrayVar(&urls, "url", nil, "say whether the script may run on and fetch this `URL`; repeat for more")
	return cmd
}

type checkEntry struct {
	File      string                    `json:"file"`
	Name      string                    `json:"name"`
	Namespace string                    `json:"namespace"`
	Version   string                    `json:"version"`
	Mode      script.Mode               `json:"mode"`
	RunAt     script.RunAt              `json:"runAt"`
	Matches   task.List[string]         `json:"matches"`
	Includes  task.List[string]         `json:"includes"`
	Excludes  task.List[string]         `json:"excludes"`
	Connects  task.List[string]         `json:"connects"`
	Accepts   task.List[string]         `json:"accepts"`
	Dialogs   script.Answer             `json:"dialogs,omitempty"`
	Tools     task.List[checkedTool]    `json:"tools"`
	Risks     task.List[script.Risk]    `json:"risks"`
	Problems  task.List[script.Problem] `json:"problems"`
	URLs      task.List[checkedURL]     `json:"urls"`

	valid bool
}

type checkedTool struct {
	Name            string   `json:"name"`
	Publishable     bool     `json:"publishable"`
	PublishProblems []string `json:"publishProblems,omitempty"`
}

type checkedURL struct {
	URL    string `json:"url"`
	Inject bool   `json:"inject"`
	Fetch  bool   `json:"fetch"`
}

// expandPatterns does for *.user.js what Windows shells leave to the program.
func expandPatterns(args []string) []string {
	var files []string
	for _, arg := range args {
		matches, _ := filepath.Glob(arg)
		if _, err := os.Stat(arg); err == nil || len(matches) == 0 {
			matches = []string{arg}
		}
		files = append(files, matches...)
	}
	return files
}

func checkScript(s *script.Script, file string, urls []string) checkEntry {
	problems := slices.Clone(s.Problems)
	if namesFile(file) { // an installed script has its libraries with it
		problems = slices.Concat(problems, library.Check(s, filepath.Dir(file)))
	}
	for _, tool := range s.Tools {
		for _, note := range publishing.ClientNotes(tool) {
			problems = append(problems, script.Problem{Severity: script.SeverityWarning, Line: tool.Line, Message: note})
		}
	}
	slices.SortStableFunc(problems, func(a, b script.Problem) int { return a.Line - b.Line })
	entry := checkEntry{
		File: file, Name: s.Name, Namespace: s.Namespace, Version: s.Version, Mode: s.Mode, RunAt: s.RunAt,
		Matches: s.Matches, Includes: s.Includes, Excludes: s.Excludes, Connects: s.Connects,
		Accepts: acceptedPages(s), Dialogs: s.Dialogs, Risks: s.Risks(), Problems: problems,
		valid: !slices.ContainsFunc(problems, func(p script.Problem) bool { return p.Severity == script.SeverityError }),
	}
	for _, tool := range s.Tools {
		problems := tool.PublishProblems()
		entry.Tools = append(entry.Tools, checkedTool{tool.Name, len(problems) == 0, problems})
	}
	for _, url := range urls {
		_, err := s.FetchTarget(url)
		entry.URLs = append(entry.URLs, checkedURL{url, s.Covers(url), err == nil})
	}
	return entry
}

// acceptedPages lists the words of @feedwright-accept.
func acceptedPages(s *script.Script) (pages []string) {
	for _, status := range s.AcceptedStatuses {
		pages = append(pages, strconv.Itoa(status))
	}
	if s.AcceptsLogin {
		pages = append(pages, "login")
	}
	return pages
}

func (c *cli) printChecks(entries []checkEntry) error {
	if c.json {
		return c.stdout.JSON(entries)
	}
	for i, entry := range entries {
		if i > 0 {
			c.stdout.Printf("\n")
		}
		entry.print(c.stdout)
	}
	return nil
}

func (e checkEntry) print(p *term.Printer) {
	verdict := term.Green("ok")
	if !e.valid {
		verdict = term.Red("cannot run")
	}
	p.Printf("%s: %s\n", term.Bold(e.File), verdict)
	if e.Name != "" {
		p.Table(nil, e.summary())
	}
	for _, problem := range e.Problems {
		severity := term.Yellow("warning:")
		if problem.Severity == "error" {
			severity = term.Red("error:")
		}
		p.Printf("%s: %s %s\n", position(e.File, problem.Line), severity, hang(problem.Message))
	}
}

func (e checkEntry) summary() [][]string {
	var rows factRows
	rows.add("name", e.Name+" "+e.Version)
	mode := string(e.Mode)
	if e.Mode == script.ModePage {
		mode += ", at " + string(e.RunAt)
	}
	rows.add("mode", fmt.Sprintf("%s (%s)", mode, modeMeanings[e.Mode]))
	rows.add("matches", e.Matches...)
	rows.add("includes", e.Includes...)
	rows.add("excludes", e.Excludes...)
	rows.add("connects", e.Connects...)
	if len(e.Accepts) > 0 {
		rows.add("accepts", strings.Join(e.Accepts, ", ")+" (a task may succeed on such a page)")
	}
	if e.Dialogs != "" {
		rows.add("dialogs", string(e.Dialogs)+" (the answer to the page's confirm and prompt)")
	}
	for _, tool := range e.Tools {
		if tool.Publishable {
			rows.add("tool", tool.Name+" (can be published over MCP)")
		} else {
			rows.add("tool", tool.Name+" (runs locally only: "+strings.Join(tool.PublishProblems, "; ")+")")
		}
	}
	for _, risk := range e.Risks {
		rows.add("risk", fmt.Sprintf("%s, at %s", risk.Kind, position(e.File, risk.Line)))
	}
	answer := map[bool]string{true: "yes", false: "no"}
	for _, u := range e.URLs {
		rows.add("url", fmt.Sprintf("%s (runs there: %s; may fetch it: %s)", u.URL, answer[u.Inject], answer[u.Fetch]))
	}
	return rows
}
