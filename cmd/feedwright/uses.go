package main

import (
	"fmt"

	"github.com/feedwright/feedwright/internal/app"
)

// warnOfUses names what will stop working when a preset or a profile is removed.
func (c *cli) warnOfUses(uses []app.Use) {
	kinds := map[string]string{"schedule": "the schedule", "batch": "the batch", "mcp": "the MCP tools of"}
	for _, use := range uses {
		c.warn(fmt.Sprintf("it is used by %s %q (%s), which cannot run without it", kinds[use.Kind], use.Name, use.ID))
	}
}
