package demoshop

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	maxQuantity = 99

	// Order numbers have 16 digits, more than a spreadsheet keeps in a number.
	firstOrderNumber int64 = 2026031500000001
)

type line struct {
	Product  Product `json:"product"`
	Quantity int     `json:"quantity"`
}

func (l line) Total() Money { return l.Product.Price * Money(l.Quantity) }

type basket []line

func (b basket) Total() Money {
	var total Money
	for _, l := range b {
		total += l.Total()
	}
	return total
}

type order struct {
	ID     string `json:"id"`
	Date   string `json:"date"`
	Status string `json:"status"`
	Total  Money  `json:"total"`
	Lines  basket `json:"lines"`
}

// withOrder returns a new list, with the order first.
func withOrder(orders []order, date, status string, lines basket) []order {
	id := strconv.FormatInt(firstOrderNumber+int64(len(orders)), 10)
	return append([]order{{id, date, status, lines.Total(), lines}}, orders...)
}

func pastOrders() []order {
	orders := withOrder(nil, "2026-03-15", "delivered", basket{{productNumber(1), 1}, {productNumber(2), 4}})
	orders = withOrder(orders, "2026-03-22", "delivered", basket{{productNumber(3), 10}})
	return withOrder(orders, "2026-03-29", "shipped", basket{{productNumber(5), 1}})
}

func (s *Shop) orders(w http.ResponseWriter, r *http.Request) {
	s.account.mu.Lock()
	orders := s.account.orders
	s.account.mu.Unlock()
	s.render(w, r, http.StatusOK, view{Template: "orders", Title: "Your orders", Data: map[string][]order{"orders": orders}})
}

func (s *Shop) cart(w http.ResponseWriter, r *http.Request) {
	s.account.mu.Lock()
	cart := slices.Clone(s.account.cart)
	s.account.mu.Unlock()
	s.render(w, r, http.StatusOK, view{Template: "cart", Title: "Your cart", Data: cart})
}

func (s *Shop) addToCart(w http.ResponseWriter, r *http.Request) {
	p, found := Find(r.PostFormValue("id"))
	quantity, err := strconv.Atoi(cmp.Or(r.PostFormValue("quantity"), "1"))
	switch {
	case !found:
		s.noSuchProduct(w, r, r.PostFormValue("id"))
	case err != nil || quantity < 1 || quantity > maxQuantity:
		s.refuse(w, r, http.StatusBadRequest, "invalid_quantity", fmt.Sprintf("The quantity must be a number from 1 to %d.", maxQuantity))
	case !s.account.add(p, quantity):
		s.refuse(w, r, http.StatusConflict, "out_of_stock", fmt.Sprintf("We have %d of %s in stock.", p.Stock, p.Title))
	default:
		http.Redirect(w, r, "/cart", http.StatusSeeOther)
	}
}

// add puts a product in the cart, unless the cart would hold more than the stock.
func (a *account) add(p Product, quantity int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.cart, func(l line) bool { return l.Product.ID == p.ID })
	switch {
	case i < 0 && quantity <= p.Stock:
		a.cart = append(a.cart, line{p, quantity})
	case i >= 0 && a.cart[i].Quantity+quantity <= p.Stock:
		a.cart[i].Quantity += quantity
	default:
		return false
	}
	return true
}

func (s *Shop) checkout(w http.ResponseWriter, r *http.Request) {
	if !s.account.orderCart() {
		s.refuse(w, r, http.StatusConflict, "empty_cart", "Your cart is empty.")
		return
	}
	http.Redirect(w, r, "/orders", http.StatusSeeOther)
}

// orderCart turns the cart into an order, unless it is empty.
func (a *account) orderCart() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.cart) == 0 {
		return false
	}
	a.orders = withOrder(a.orders, time.Now().Format(time.DateOnly), "placed", a.cart)
	a.cart = nil
	return true
}
