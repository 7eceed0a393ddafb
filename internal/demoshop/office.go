package demoshop

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	parcelCount    = 34
	parcelsPerPage = 10
	maxInvoiceSize = 1 << 20
)

var carriers = []string{"Crane Express", "Heron Freight", "纸鹤快递"}

// A parcel is an order, as the shipping office sees it.
type parcel struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	City    string `json:"city"`
	Status  string `json:"status"`
	Carrier string `json:"carrier"`
	// Invoice is the name and size of the file that was sent with it.
	Invoice string `json:"invoice"`
}

// office is the shipping office: a single-page app. Anybody may look, and shipping needs a login.
type office struct {
	mu      sync.Mutex
	parcels []parcel
}

func firstParcels() []parcel {
	cities := []string{"Hangzhou", "成都", "Lisbon"}
	parcels := make([]parcel, parcelCount)
	for i := range parcels {
		parcels[i] = parcel{ID: fmt.Sprint("SO-", 1001+i), Title: productNumber(i + 1).Title, City: cities[i%len(cities)], Status: "New"}
		if i%4 == 3 {
			parcels[i].Status, parcels[i].Carrier = "Shipped", carriers[0]
		}
	}
	return parcels
}

// matching returns the parcels that fit the request's "q" and "status".
func (o *office) matching(r *http.Request) []parcel {
	query, status := strings.ToLower(r.FormValue("q")), r.FormValue("status")
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.parcels), func(p parcel) bool {
		return !strings.Contains(strings.ToLower(p.ID+" "+p.Title), query) || status != "" && status != p.Status
	})
}

func (o *office) find(id string) (parcel, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.IndexFunc(o.parcels, func(p parcel) bool { return p.ID == id })
	if i < 0 {
		return parcel{}, false
	}
	return o.parcels[i], true
}

// ship reports false unless the parcel exists and is new.
func (o *office) ship(id, carrier, invoice string) (parcel, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.IndexFunc(o.parcels, func(p parcel) bool { return p.ID == id && p.Status == "New" })
	if i < 0 {
		return parcel{}, false
	}
	p := &o.parcels[i]
	p.Status, p.Carrier, p.Invoice = "Shipped", carrier, invoice
	return *p, true
}

func (s *Shop) officePage(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, view{Template: "office", Title: "Shipping office", Data: carriers})
}

func (s *Shop) label(w http.ResponseWriter, r *http.Request) {
	p, found := s.office.find(r.PathValue("id"))
	if !found {
		s.notFound(w, r)
		return
	}
	s.render(w, r, http.StatusOK, view{Template: "label", Title: "Label for " + p.ID, Data: p})
}

func (s *Shop) parcels(w http.ResponseWriter, r *http.Request) {
	all := s.office.matching(r)
	pages := max(1, (len(all)+parcelsPerPage-1)/parcelsPerPage)
	page, err := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	if err != nil || page < 1 {
		s.refuse(w, r, http.StatusBadRequest, "invalid_page", fmt.Sprintf("The page must be a number from 1 to %d.", pages))
		return
	}
	page = min(page, pages) // shipping the last parcel of a page takes that page away
	shown := all[(page-1)*parcelsPerPage : min(page*parcelsPerPage, len(all))]
	s.render(w, r, http.StatusOK, view{Data: map[string]any{"total": len(all), "page": page, "pages": pages, "parcels": shown}})
}

func (s *Shop) parcelsCSV(w http.ResponseWriter, r *http.Request) {
	var table bytes.Buffer
	table.WriteString("\uFEFFid,title,city,status\r\n")
	for _, p := range s.office.matching(r) {
		fmt.Fprintf(&table, "%s,%s,%s,%s\r\n", p.ID, p.Title, p.City, p.Status) // no value has a comma or a quote
	}
	send(w, http.StatusOK, "text/csv; charset=utf-8", table.Bytes(), nil)
}

func (s *Shop) shipParcel(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxInvoiceSize)
	file, invoice, err := r.FormFile("invoice")
	if err != nil {
		s.refuse(w, r, http.StatusBadRequest, "no_invoice", "Attach an invoice of less than 1 MiB.")
		return
	}
	defer file.Close()
	carrier := r.FormValue("carrier")
	if !slices.Contains(carriers, carrier) {
		s.refuse(w, r, http.StatusBadRequest, "no_carrier", "Choose a carrier.")
		return
	}
	shipped, ok := s.office.ship(r.PathValue("id"), carrier, fmt.Sprintf("%s, %d bytes", invoice.Filename, invoice.Size))
	if !ok {
		s.refuse(w, r, http.StatusConflict, "not_new", "There is no new order "+r.PathValue("id")+".")
		return
	}
	s.render(w, r, http.StatusOK, view{Data: shipped})
}
