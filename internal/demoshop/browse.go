package demoshop

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
)

const (
	pageSize = 12

	// With the product's own picture, these make the ten images of the benchmark page.
	relatedProducts = 9
)

func (s *Shop) home(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, view{Template: "home", Title: "Good things for the desk", Data: productRange(1, pageSize)})
}

type productPage struct {
	Product
	Related []Product `json:"-"`
	Reviews []review  `json:"-"`
}

func (s *Shop) product(w http.ResponseWriter, r *http.Request) {
	p, ok := Find(r.PathValue("id"))
	if !ok {
		s.noSuchProduct(w, r, r.PathValue("id"))
		return
	}
	s.robots.countView()
	page := productPage{p, productRange(p.number%searchable+1, relatedProducts), p.reviews()}
	s.render(w, r, http.StatusOK, view{Template: "product", Title: p.Title, Data: page})
}

func (s *Shop) noSuchProduct(w http.ResponseWriter, r *http.Request, id string) {
	s.refuse(w, r, http.StatusNotFound, "product_not_found", fmt.Sprintf("Product %s was not found.", id))
}

type searchPage struct {
	Query    string    `json:"query"`
	Total    int       `json:"total"`
	Page     int       `json:"page"`
	Pages    int       `json:"pages"`
	Previous string    `json:"previous,omitempty"`
	Next     string    `json:"next,omitempty"`
	Products []Product `json:"products"`
}

func (s *Shop) search(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("q")
	found := matching(query)
	pages := max(1, (len(found)+pageSize-1)/pageSize)
	number, err := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	if err != nil || number < 1 || number > pages {
		s.refuse(w, r, http.StatusBadRequest, "invalid_page", fmt.Sprintf("The page must be a number from 1 to %d.", pages))
		return
	}

	link := func(number int) string {
		if number < 1 || number > pages {
			return ""
		}
		return r.URL.Path + "?" + url.Values{"q": {query}, "page": {strconv.Itoa(number)}}.Encode()
	}
	s.render(w, r, http.StatusOK, view{Template: "search", Title: "Search", Data: searchPage{
		Query:    query,
		Total:    len(found),
		Page:     number,
		Pages:    pages,
		Previous: link(number - 1),
		Next:     link(number + 1),
		Products: found[(number-1)*pageSize : min(number*pageSize, len(found))],
	}})
}

func (s *Shop) searchCSV(w http.ResponseWriter, r *http.Request) {
	rows := [][]string{{"id", "title", "colour", "price", "stock"}}
	for _, p := range matching(r.FormValue("q")) {
		rows = append(rows, []string{p.ID, p.Title, p.Colour, p.Price.String(), strconv.Itoa(p.Stock)})
	}
	file := bytes.NewBufferString("\uFEFF") // Excel reads UTF-8 only after a byte-order mark.
	err := csv.NewWriter(file).WriteAll(rows)
	w.Header().Set("Content-Disposition", `attachment; filename="products.csv"`)
	send(w, http.StatusOK, "text/csv; charset=utf-8", file.Bytes(), err)
}
