package demoshop

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

const (
	// Sale numbers have 19 digits, more than JavaScript keeps in a number.
	firstSaleNumber int64 = 7615917337495251231

	awakeCookie = "desk"
)

// A sale is an order that came from a marketplace.
type sale struct {
	ID int64 `json:"id"`
	// Number repeats ID for the desk's own page, whose JSON.parse rounds it.
	Number string `json:"number"`
	Title  string `json:"title"`
	Total  Money  `json:"total"`
}

// desk is the seller's back office.
type desk struct {
	mu    sync.Mutex
	sales []sale
}

func pastSales() []sale {
	var sales []sale
	for i := range int64(3) {
		id, p := firstSaleNumber+i, productNumber(int(i)+1)
		sales = append(sales, sale{id, strconv.FormatInt(id, 10), p.Title, p.Price})
	}
	return sales
}

func (d *desk) list() []sale {
	d.mu.Lock()
	defer d.mu.Unlock()
	return append([]sale{}, d.sales...)
}

func (d *desk) remove(number string) (found bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := len(d.sales)
	d.sales = slices.DeleteFunc(d.sales, func(s sale) bool { return s.Number == number })
	return len(d.sales) < before
}

// oldDesk sends the visitor on with a meta refresh.
func (s *Shop) oldDesk(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, view{Template: "moved", Title: "The seller's desk has moved"})
}

// onceAwake gives a new visitor 503, with a page that reloads itself.
func (s *Shop) onceAwake(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie(awakeCookie); err == nil {
			next(w, r)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: awakeCookie, Value: "awake", Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		w.Header().Set("Retry-After", "1")
		s.render(w, r, http.StatusServiceUnavailable, view{Template: "wait", Title: "Please wait"})
	}
}

// deskPage is served to anybody. Its own script goes to the login page when the API answers 401.
func (s *Shop) deskPage(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, view{Template: "desk", Title: "Seller's desk"})
}

// forecast is always out of order.
func (s *Shop) forecast(w http.ResponseWriter, r *http.Request) {
	s.refuse(w, r, http.StatusInternalServerError, "no_forecast", "The forecast could not be made.")
}

func (s *Shop) sales(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, view{Data: map[string][]sale{"sales": s.desk.list()}})
}

func (s *Shop) salesCSV(w http.ResponseWriter, _ *http.Request) {
	var table bytes.Buffer
	table.WriteString("\uFEFFid,title,total\r\n")
	for _, sale := range s.desk.list() {
		fmt.Fprintf(&table, "%d,%s,%s\r\n", sale.ID, sale.Title, sale.Total) // no title has a comma or a quote
	}
	send(w, http.StatusOK, "text/csv; charset=utf-8", table.Bytes(), nil)
}

func (s *Shop) statement(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Disposition", `attachment; filename="statement.csv"`)
	s.salesCSV(w, r)
}

func (s *Shop) deleteSale(w http.ResponseWriter, r *http.Request) {
	if !s.desk.remove(r.PathValue("id")) {
		s.refuse(w, r, http.StatusNotFound, "not_found", "There is no sale "+r.PathValue("id")+".")
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
