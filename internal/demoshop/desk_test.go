package demoshop

import (
	"strings"
	"testing"
)

func TestTheDesk(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.request("GET /seller", 200, `http-equiv="refresh"`)
	if v.request("GET /desk", 503, "location.reload()").Header().Get("Retry-After") == "" {
		t.Error("the waiting page has no Retry-After")
	}
	v.request("GET /desk", 200, `id="export"`)
	v.request("GET /desk/forecast", 500)
	v.request("GET /api/sales", 401)
	v.request("DELETE /api/sales/7615917337495251231", 401)

	v.redirected(logIn, "/orders")
	v.request("GET /api/sales", 200, `{"id":7615917337495251231,`)
	v.request("DELETE /api/sales/7615917337495251000", 404)
	v.request("DELETE /api/sales/7615917337495251231", 204)
	statement := v.request("GET /desk/statement", 200, "total\r\n7615917337495251232,陶瓷茶杯,39.50\r\n")
	if got := statement.Header().Get("Content-Disposition"); !strings.HasPrefix(got, "attachment") {
		t.Errorf("the statement comes as %q", got)
	}
}

func TestTheDealChangesAndMayBeCached(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.request("GET /deal", 200, "¥129.89")
	header := v.request("GET /deal", 200, "¥129.88").Header()
	if header.Get("Cache-Control") != "" || header.Get("Last-Modified") == "" {
		t.Errorf("no browser would keep a page with %v", header)
	}
}
