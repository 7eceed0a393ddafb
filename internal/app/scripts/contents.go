package scripts

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Contents is what a person needs to know before trusting a script.
type Contents struct {
	Description string                    `json:"description"`
	Mode        script.Mode               `json:"mode"`
	Sites       task.List[string]         `json:"sites"`
	Tools       task.List[ToolView]       `json:"tools"`
	Risks       task.List[script.Risk]    `json:"risks"`
	Libraries   task.List[LibraryView]    `json:"libraries"`
	Templates   task.List[TemplateView]   `json:"templates"`
	Warnings    task.List[script.Problem] `json:"warnings"`
	Source      string                    `json:"source"`
}

// ToolView is a @sellerfeeds-tool line.
type ToolView struct {
	Name            string            `json:"name"`
	Title           string            `json:"title"`
	Description     string            `json:"description"`
	InputSchema     json.RawMessage   `json:"inputSchema,omitempty"`
	PublishProblems task.List[string] `json:"publishProblems"`
}

// LibraryView is a @require line, and what it brought.
type LibraryView struct {
	Location string `json:"location"`
	SHA256   string `json:"sha256"`
	Size     int    `json:"size"`
	// Pinned is set if the script names the hash.
	Pinned bool `json:"pinned"`
}

// TemplateView is a @sellerfeeds-variable line.
type TemplateView struct {
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema,omitempty"`
}

func contentsOf(p *Program) Contents {
	c := Contents{Description: p.Description, Mode: p.Mode, Sites: p.Sites(), Risks: p.Risks(), Warnings: p.Problems, Source: p.Source}
	for _, t := range p.Tools {
		c.Tools = append(c.Tools, ToolView{t.Name, t.Title, t.Description, t.InputSchema, t.PublishProblems()})
	}
	for i, r := range p.Requires {
		c.Libraries = append(c.Libraries, LibraryView{r.Location, digest(string(p.Libraries[i])), len(p.Libraries[i]), r.SHA256 != nil})
	}
	for _, t := range p.Templates {
		c.Templates = append(c.Templates, TemplateView{t.Title, t.Description, t.Schema})
	}
	return c
}

// Changes is how a script's permissions and source differ from what is installed.
// At a first install, all is new.
type Changes struct {
	NewSites         task.List[string] `json:"newSites"`
	DroppedSites     task.List[string] `json:"droppedSites"`
	NewLibraries     task.List[string] `json:"newLibraries"`
	DroppedLibraries task.List[string] `json:"droppedLibraries"`
	// ChangedLibraries have the same location as before, and other code.
	ChangedLibraries task.List[string] `json:"changedLibraries"`
	EntersMainWorld  bool              `json:"entersMainWorld"`
	// Diff is a unified diff of the source. It is empty at a first install.
	Diff string `json:"diff"`
}

func changesBetween(before, after *Program, approved []string) Changes {
	c := Changes{NewSites: after.NewSites(approved), DroppedSites: before.NewSites(after.Sites()), EntersMainWorld: after.usesMainWorld() && !before.usesMainWorld()}
	had, has := before.librariesByLocation(), after.librariesByLocation()
	for _, r := range after.Requires {
		if source, known := had[r.Location]; !known {
			c.NewLibraries = append(c.NewLibraries, r.Location)
		} else if !slices.Equal(source, has[r.Location]) {
			c.ChangedLibraries = append(c.ChangedLibraries, r.Location)
		}
	}
	for _, r := range before.Requires {
		if _, stays := has[r.Location]; !stays {
			c.DroppedLibraries = append(c.DroppedLibraries, r.Location)
		}
	}
	if before.Source != "" {
		// Another editor's line ends must not bury the one line that changed.
		lf := strings.NewReplacer("\r\n", "\n")
		c.Diff = udiff.Unified("installed", "new", lf.Replace(before.Source), lf.Replace(after.Source))
	}
	return c
}

// usesMainWorld counts a call of evaluate too.
func (p *Program) usesMainWorld() bool {
	return slices.ContainsFunc(p.Risks(), func(r script.Risk) bool { return r.Kind == "main-world" })
}

func (p *Program) librariesByLocation() map[string][]byte {
	sources := map[string][]byte{}
	for i, r := range p.Requires {
		sources[r.Location] = p.Libraries[i]
	}
	return sources
}

// gains puts in words all that needs approval.
func (c Changes) gains() []string {
	var gains []string
	for _, site := range c.NewSites {
		gains = append(gains, "the site "+site)
	}
	for _, location := range c.NewLibraries {
		gains = append(gains, "the library "+location)
	}
	if c.EntersMainWorld {
		gains = append(gains, "the page's main world")
	}
	return gains
}
