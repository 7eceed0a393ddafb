// Package demoshop is a small online shop for the demo, the tests and the
// benchmarks. It has what makes real shops awkward to automate: paging, a
// login, a rate limit, a robot check, slow replies, a price that caches keep,
// a seller's desk that is an app, and a shipping office that is a single page.
package demoshop

import (
	"cmp"
	"net/http"
	"time"
)

// Host is the name that the example scripts match. No DNS server knows it; a
// host map sends it to the shop's address.
const Host = "shop.feedwright.test"

// The shop's one account.
const (
	Username = "demo"
	Password = "open-sesame"
)

// Config sets how difficult the shop is. The zero value is a fast shop that
// never turns a visitor away.
type Config struct {
	// Listen is the address for Start. Default: a free port on 127.0.0.1.
	Listen string

	// Latency delays every page and API reply. Images are not delayed.
	Latency time.Duration

	// RateLimit is how many page and API requests all visitors together may
	// make in one RateWindow; the rest get 429 and Retry-After. Default: no limit.
	RateLimit int

	// RateWindow is the period of RateLimit. Default: one second.
	RateWindow time.Duration

	// RobotCheckAfter raises the robot check once, after that many product
	// views; see [Shop.RaiseRobotCheck]. Default: never.
	RobotCheckAfter int
}

// Shop is an [http.Handler], safe for concurrent use.
type Shop struct {
	routes  *http.ServeMux
	latency time.Duration
	limit   rateLimit
	robots  robotCheck
	account account
	desk    desk
	office  office
	deal    deal
}

// New returns a shop with nobody logged in and an empty cart.
func New(config Config) *Shop {
	s := &Shop{
		routes:  http.NewServeMux(),
		latency: config.Latency,
		limit:   rateLimit{requests: config.RateLimit, window: cmp.Or(config.RateWindow, time.Second)},
		robots:  robotCheck{after: int64(config.RobotCheckAfter)},
		account: account{loggedOut: map[string]bool{}, orders: pastOrders()},
		desk:    desk{sales: pastSales()},
		office:  office{parcels: firstParcels()},
	}

	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /{$}":                s.home,
		"GET /search":             s.search,
		"GET /search.csv":         s.searchCSV,
		"GET /product/{id}":       s.product,
		"GET /login":              s.loginForm,
		"POST /login":             s.login,
		"POST /logout":            s.logout,
		"GET /orders":             s.membersOnly(s.orders),
		"GET /cart":               s.membersOnly(s.cart),
		"POST /cart":              s.membersOnly(s.addToCart),
		"POST /checkout":          s.membersOnly(s.checkout),
		"GET /api/products":       s.search,
		"GET /api/products/{id}":  s.product,
		"GET /api/orders":         s.membersOnly(s.orders),
		"GET /deal":               s.dealOfTheDay,
		"GET /robot-check":        s.offerRobotCheck,
		"POST /robot-check/raise": s.raiseRobotCheck,
		"GET /seller":             s.oldDesk,
		"GET /desk":               s.onceAwake(s.deskPage),
		"GET /desk/forecast":      s.forecast,
		"GET /desk/statement":     s.membersOnly(s.statement),
		"GET /api/sales":          s.membersOnly(s.sales),
		"GET /api/sales.csv":      s.membersOnly(s.salesCSV),
		"DELETE /api/sales/{id}":  s.membersOnly(s.deleteSale),
		"GET /office":             s.officePage,
		"GET /office/label/{id}":  s.label,
		"GET /api/parcels":        s.parcels,
		"GET /api/parcels.csv":    s.parcelsCSV,
		"POST /api/ship/{id}":     s.membersOnly(s.shipParcel),
		"/":                       s.notFound,
	} {
		s.routes.HandleFunc(pattern, s.behindObstacles(handler))
	}
	s.routes.HandleFunc("GET /images/{id}", serveImage)
	s.routes.HandleFunc("POST /robot-check", s.clearRobotCheck)
	return s
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// With nothing cached, the thousandth page of a benchmark costs what the first did.
	w.Header().Set("Cache-Control", "no-store")
	s.routes.ServeHTTP(w, r)
}
