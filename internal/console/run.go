package console

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/url"
	"slices"

	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/app/presets"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// runPage starts a task, a batch or a schedule from one form.
type runPage struct {
	Script shownScript
	Tool   *script.Tool
	Form   *form
	// Mode is once, batch, schedule or sheet-schedule.
	Mode            string
	Preset, Profile string
	Trace           bool
	Schedule        scheduleForm
	choices
	From taskRows
	// Key makes a second click on the button start nothing new.
	Key string
}

// choices are the presets and profiles that there are.
type choices struct {
	Presets  []presets.PresetSummary
	Profiles []logins.Profile
}

func (c *Console) choices(r *request) (choices, error) {
	presets, presetsErr := c.app.Presets.List(r.Context())
	profiles, profilesErr := c.app.Logins.List(r.Context())
	return choices{presets, profiles}, cmp.Or(presetsErr, profilesErr)
}

// tool returns the script's tool that was asked for, or else its first.
func (c *Console) tool(r *request) (shownScript, *script.Tool, error) {
	s, err := c.script(r, r.id())
	if err != nil {
		return s, nil, err
	}
	name := r.URL.Query().Get("tool")
	if name == "" && len(s.Tools) > 0 {
		name = s.Tools[0].Name
	}
	tool, err := s.Parsed.Tool(name)
	return s, tool, err
}

func (c *Console) showRun(r *request) (err error) {
	p := runPage{Mode: cmp.Or(r.text("mode"), "once"), Preset: r.text("preset"), Profile: r.text("profile"), Key: rand.Text()}
	if p.Script, p.Tool, err = c.tool(r); err != nil {
		return err
	}
	if p.choices, err = c.choices(r); err != nil {
		return err
	}
	if p.From, err = c.taskRows(r); err != nil {
		return err
	}
	latest, err := c.app.Runner.Tasks(r.Context(), store.TaskFilter{Script: p.Script.ID, Limit: 1})
	if err != nil {
		return err
	} else if len(latest) > 0 {
		p.Profile = cmp.Or(p.Profile, latest[0].Profile)
	}
	p.Form = &form{fields: p.Tool.Fields(), labels: p.Script.Labels, Typed: json.RawMessage("{}"), AsJSON: p.Tool.InputSchema == nil}
	if err := c.fillSchedule(r, &p); err != nil {
		return err
	}
	if err := c.offerPreset(r, p.Form, p.Tool); err != nil {
		return err
	}
	return r.render("run", r.t("Run %s", p.Script.Title), p)
}

// offerPreset puts the chosen preset behind a form.
func (c *Console) offerPreset(r *request, f *form, tool *script.Tool) error {
	f.Address, f.Offered = "/scripts/"+url.PathEscape(r.id())+"/run/input?tool="+url.QueryEscape(tool.Name), nil
	if r.text("preset") == "" {
		return nil
	}
	preset, err := c.app.Presets.Get(r.Context(), r.text("preset"), false)
	f.Offered = preset.Values
	return err
}

func (c *Console) readInput(r *request) (*form, *script.Tool, error) {
	s, tool, err := c.tool(r)
	if err != nil {
		return nil, nil, err
	}
	f, err := readForm(r.language, s.Labels, r.PostForm, func(json.RawMessage) []script.Field { return tool.Fields() })
	return f, tool, err
}

func (c *Console) redrawInput(r *request) error {
	f, tool, err := c.readInput(r)
	if err == nil {
		err = c.offerPreset(r, f, tool)
	}
	if err != nil {
		return err
	}
	return r.render("form", "", f)
}

func (c *Console) readParams(r *request) (task.Params, runner.Uploads, error) {
	uploads, err := r.readUploads()
	if err != nil {
		return task.Params{}, nil, err
	}
	f, tool, err := c.readInput(r)
	if err != nil {
		return task.Params{}, nil, err
	}
	return task.Params{Tool: tool.Name, Input: f.Typed, Preset: r.text("preset"), Profile: r.text("profile"), Trace: r.checked("trace")}, uploads, nil
}

func (c *Console) start(r *request) error {
	params, uploads, err := c.readParams(r)
	if err != nil {
		return err
	}
	switch r.text("mode") {
	case "batch":
		return c.startBatch(r, params, uploads)
	case "schedule", sheetSchedule:
		return c.saveSchedule(r, params, uploads)
	case "once":
		report, err := c.app.Runner.Submit(r.Context(), runner.Submission{Script: r.id(), Params: params, Uploads: uploads, Source: task.Manual, Key: r.text("key")})
		if err != nil {
			return err
		}
		return r.goTo("/tasks/" + report.TaskID)
	default:
		return refusal.New(r.t("Choose whether to run once, as a batch or on a schedule."))
	}
}

// LineFields are those that a batch's lines can fill, the required ones first.
func (p runPage) LineFields() []script.Field {
	var required, optional []script.Field
	for _, f := range p.Tool.Fields() {
		if f.Required {
			required = append(required, f)
		} else if len(f.Fields) == 0 {
			optional = append(optional, f)
		}
	}
	return slices.Concat(required, optional)
}
