package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/feedwright/feedwright/internal/app"
)

// lastingFlags returns the flags that a resume or a retry must repeat: without its --host-map,
// work meant for a staging server would go to the real site.
func lastingFlags(flags *pflag.FlagSet) (map[string][]string, error) {
	lasting := map[string][]string{}
	for _, name := range []string{"host-map", "insecure", "block", "timeout", "load-timeout", "out"} {
		flag := flags.Lookup(name)
		if !flag.Changed {
			continue
		}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			lasting[name] = list.GetSlice()
		} else {
			lasting[name] = []string{flag.Value.String()}
		}
	}
	var err error
	if out := lasting["out"]; out != nil && out[0] != "" { // the repeat may be in another folder
		out[0], err = filepath.Abs(out[0])
	}
	return lasting, err
}

// restoreFlags sets the lasting flags of the batch or task with an id, but for those that were given again.
func (c *cli) restoreFlags(cmd *cobra.Command, id string, flagsOf func(context.Context, *app.App, string) (map[string][]string, error)) error {
	return c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
		lasting, err := flagsOf(ctx, a, id)
		for name, values := range lasting {
			given := cmd.Flags().Changed(name)
			for i := 0; i < len(values) && !given && err == nil; i++ {
				err = cmd.Flags().Set(name, values[i])
			}
		}
		return err
	})(cmd, nil)
}
