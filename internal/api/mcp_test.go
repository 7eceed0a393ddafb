package api

import (
	"net/http"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/scripts"
)

func TestMCPSwitches(t *testing.T) {
	s := setup(t)
	review, err := s.api.app.Scripts.ReviewPasted(t.Context(), []byte(source))
	check(t, err)
	_, err = s.api.app.Scripts.Install(t.Context(), review, scripts.Consent{Approved: review.Hash})
	check(t, err)
	s.call(http.StatusNotFound, "POST /scripts/Probe/publish", `{"profile":"none"}`)
	for _, step := range [][2]string{
		{"GET /mcp", `"published":false`},
		{"POST /scripts/Probe/publish", "MCP is off"},
		{"POST /mcp/enable", `"enabled":true`},
		{"GET /mcp", `"published":true,"reasons":[]`},
		{"POST /scripts/Probe/unpublish", `"published":false`},
		{"POST /mcp/disable", `"enabled":false`},
	} {
		if body := s.call(http.StatusOK, step[0], "").body; !strings.Contains(body, step[1]) {
			t.Errorf("%s: no %s in %s", step[0], step[1], body)
		}
	}
}
