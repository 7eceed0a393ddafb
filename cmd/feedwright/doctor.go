package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/config"
	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/internal/term"
	"github.com/feedwright/feedwright/script"
)

//go:embed doctor.user.js
var fontProbe []byte

const probeTimeout = 30 * time.Second

func newDoctorCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that this machine can run scripts",
		Long: `Check the data folder, start the browser and run a small script in it. No site is
contacted. It says how to fix each problem. The exit status is 3 if there is an error.`,
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := config.Load(cmd.Flags())
			if err != nil {
				return err
			}
			files := cmp.Or(cfg.File, "no "+config.FileName+"; none is needed")
			if cfg.BaseFile != "" {
				files += ", over " + cfg.BaseFile
			}
			findings := []finding{{"settings", healthy, files}, examineHome(cfg.Home)}
			settings := c.executorConfig(cfg)
			settings.OnNotice = func(string) {} // the findings say it
			err = c.withExecutor(settings, func(ex *executor.Executor) error {
				findings = append(findings, examineBrowser(cmd.Context(), ex, cfg)...)
				return cmd.Context().Err()
			})
			if err != nil {
				return err
			}
			return c.printDiagnosis(findings)
		},
	}
	config.AddFlags(cmd.Flags(), "browser", "cdp-url", "no-sandbox", "headed")
	return cmd
}

type health string

const (
	healthy  health = "ok"
	doubtful health = "warning"
	broken   health = "error"
)

type finding struct {
	Name   string `json:"name"`
	Status health `json:"status"`
	Detail string `json:"detail"`
}

type diagnosis struct {
	OK bool `json:"ok"`
	build
	Checks []finding `json:"checks"`
}

func examineHome(home string) finding {
	const name, remedy = "data folder", ". Name a folder with --home or FEEDWRIGHT_HOME."
	if home == "" {
		return finding{name, broken, "this account has no data directory" + remedy}
	}
	if err := task.CheckFolder(home); err != nil {
		return finding{name, broken, err.Error() + remedy}
	}
	return finding{name, healthy, home}
}

func examineBrowser(ctx context.Context, ex *executor.Executor, cfg config.Config) []finding {
	browser, err := ex.Start(ctx)
	if err != nil {
		return []finding{{"browser", broken, failureOf(err).Message}}
	}
	var findings []finding
	if cfg.CDPURL != "" {
		// Its sandbox and its proxy are up to whoever started it.
		findings = []finding{
			withWarning("browser", browser.Product+", already running", browser.Limit()),
			withWarning("network", "pages go the running browser's own way; SellerFeeds.fetch goes "+browser.Route, browser.RouteWarning),
		}
	} else {
		findings = []finding{
			withWarning("browser", browser.Product+" at "+browser.Path, browser.Limit()), examineSandbox(browser, cfg),
			withWarning("network", "pages and SellerFeeds.fetch go "+browser.Route, browser.RouteWarning),
		}
	}

	missing, err := missingFonts(ctx, ex)
	if err != nil {
		return append(findings, finding{"scripts", broken, "the browser cannot run a script: " + err.Error() + ". Update it, or name another with --browser."})
	}
	fonts := finding{"fonts", healthy, "Chinese, Japanese and Korean text can be drawn"}
	if len(missing) > 0 {
		fonts = finding{"fonts", doubtful, "none for " + strings.Join(missing, ", ") + ": results are right, but screenshots show boxes.\n" +
			"Install Noto Sans CJK (Debian: sudo apt-get install fonts-noto-cjk)."}
	}
	return append(findings, finding{"scripts", healthy, "a test script ran"}, fonts)
}

// withWarning is a healthy finding if the warning is empty.
func withWarning(name, detail, warning string) finding {
	if warning == "" {
		return finding{name, healthy, detail}
	}
	return finding{name, doubtful, detail + "\nBut " + warning + "."}
}

func examineSandbox(browser executor.BrowserInfo, cfg config.Config) finding {
	switch {
	case browser.Sandboxed:
		return finding{"sandbox", healthy, "on"}
	case cfg.NoSandbox:
		return finding{"sandbox", doubtful, "off, by the setting no-sandbox. Open only sites that you trust."}
	default:
		return finding{"sandbox", doubtful, "off, as Chrome has none for root. Run as another user."}
	}
}

// missingFonts asks the browser itself, which may be on another machine.
func missingFonts(ctx context.Context, ex *executor.Executor) ([]string, error) {
	s, err := script.Parse(fontProbe)
	if err != nil {
		return nil, err
	}
	call, err := s.Bind("", nil, nil)
	if err != nil {
		return nil, err
	}
	result, err := ex.Run(ctx, call, executor.Options{Timeout: probeTimeout})
	if err != nil {
		return nil, err
	}
	var languages []string
	err = json.Unmarshal(result.Data, &languages)
	return languages, err
}

func (c *cli) printDiagnosis(findings []finding) error {
	d := diagnosis{
		OK:    !slices.ContainsFunc(findings, func(f finding) bool { return f.Status == broken }),
		build: currentBuild(), Checks: findings,
	}
	if c.json {
		if err := c.stdout.JSON(d); err != nil {
			return err
		}
	} else {
		d.print(c.stdout)
	}
	if !d.OK {
		return exitMachine
	}
	return nil
}

func (d diagnosis) print(p *term.Printer) {
	labels := map[health]term.Styled{healthy: term.Green("ok     "), doubtful: term.Yellow("warning"), broken: term.Red("error  ")}
	p.Printf("%s\n", term.Bold("feedwright "+d.String()))
	for _, f := range d.Checks {
		p.Printf("  %s  %-11s  %s\n", labels[f.Status], f.Name, strings.ReplaceAll(f.Detail, "\n", "\n"+strings.Repeat(" ", 24)))
	}
	if d.OK {
		p.Printf("This machine can run scripts.\n")
	} else {
		p.Printf("This machine is not ready: fix each error above.\n")
	}
}
