package demoshop

import (
	"net/http"
	"sync/atomic"
)

// deal is an offer whose price falls by one fen with each visit.
type deal struct{ views atomic.Int64 }

// dealOfTheDay has an old Last-Modified and no Cache-Control, so a browser keeps it for weeks.
func (s *Shop) dealOfTheDay(w http.ResponseWriter, r *http.Request) {
	p := productNumber(1)
	p.Price -= Money(s.deal.views.Add(1)) % p.Price
	w.Header().Del("Cache-Control")
	w.Header().Set("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT")
	s.render(w, r, http.StatusOK, view{Template: "deal", Title: "Deal of the day", Data: p})
}
