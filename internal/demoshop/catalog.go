package demoshop

import (
	"fmt"
	"strconv"
	"strings"
)

// searchable is how many products, from A1 on, a search covers. Every higher
// number has a page too, so that a batch can be of any length.
const searchable = 360

// Product is one thing for sale.
type Product struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Colour string `json:"colour"`
	Price  Money  `json:"price"`
	Stock  int    `json:"stock"`

	number int
	kind   *kind
	colour *colour
}

// Money is an amount in fen, a hundredth of a yuan.
type Money int

func (m Money) String() string { return fmt.Sprintf("%d.%02d", m/100, m%100) }

// MarshalJSON writes the amount as a number of yuan.
func (m Money) MarshalJSON() ([]byte, error) { return []byte(m.String()), nil }

type kind struct {
	english, chinese string
	basePrice        Money
	drawing          []shape
}

type colour struct {
	english, chinese string
	rgb              rgb
}

var kinds = []kind{
	{"Desk lamp", "护眼台灯", 12990, []shape{{50, 52, 2, 26, 2, dark}, {50, 78, 18, 3, 3, dark}, {50, 39, 6, 6, 6, light}, {50, 29, 24, 10, 10, body}}},
	{"Tea mug", "陶瓷茶杯", 3950, []shape{{69, 52, 13, 13, 13, dark}, {69, 52, 8, 8, 8, backdrop}, {45, 52, 21, 24, 7, body}, {45, 38, 21, 2, 0, light}}},
	{"Notebook", "方格笔记本", 1880, []shape{{52, 52, 22, 29, 3, light}, {49, 49, 22, 29, 3, body}, {63, 49, 2, 29, 0, dark}, {45, 36, 10, 4, 1, light}}},
	{"Wall clock", "静音挂钟", 8900, []shape{{50, 50, 30, 30, 30, body}, {50, 50, 25, 25, 25, light}, {50, 41, 1.5, 10, 1.5, dark}, {56, 50, 7.5, 1.5, 1.5, dark}}},
	{"Speaker", "蓝牙音箱", 24900, []shape{{50, 50, 20, 30, 6, body}, {50, 59, 14, 14, 14, dark}, {50, 59, 4, 4, 4, light}, {50, 33, 6, 6, 6, dark}}},
	{"Flask", "不锈钢保温杯", 7990, []shape{{50, 24, 9, 7, 3, dark}, {50, 55, 14, 27, 8, body}, {43, 54, 1.5, 15, 1.5, light}}},
	{"Backpack", "通勤双肩包", 19900, []shape{{50, 26, 9, 8, 6, dark}, {50, 53, 23, 28, 13, body}, {50, 63, 15, 10, 4, dark}, {50, 59, 10, 1, 1, light}}},
}

var colours = []colour{
	{"Persimmon", "柿红", rgb{217, 98, 59}},
	{"Celadon", "青瓷", rgb{82, 152, 130}},
	{"Indigo", "靛蓝", rgb{72, 98, 168}},
	{"Ginkgo", "杏黄", rgb{222, 166, 52}},
	{"Plum", "梅紫", rgb{146, 84, 132}},
}

// Find returns the product with an id from A1 to A999999999. An id always
// gives the same product, so a caller can check what a script read.
func Find(id string) (Product, bool) {
	number, err := strconv.Atoi(strings.TrimPrefix(id, "A"))
	if err != nil || number < 1 || number > 999_999_999 || id != "A"+strconv.Itoa(number) {
		return Product{}, false
	}
	return productNumber(number), true
}

func productNumber(number int) Product {
	index := number - 1
	k, c := &kinds[index%len(kinds)], &colours[index%len(colours)]
	model := index / len(kinds)

	title, colourName := k.english, c.english
	if number%3 == 2 {
		title, colourName = k.chinese, c.chinese
	}
	if model > 0 {
		title += " M" + strconv.Itoa(model+1)
	}
	return Product{
		ID:     "A" + strconv.Itoa(number),
		Title:  title,
		Colour: colourName,
		Price:  k.basePrice + Money(model%23*350),
		Stock:  number % 13 * 7,
		number: number,
		kind:   k,
		colour: c,
	}
}

// productRange returns count products with consecutive numbers.
func productRange(first, count int) []Product {
	products := make([]Product, count)
	for i := range products {
		products[i] = productNumber(first + i)
	}
	return products
}

// matching returns the products that have every word of the query, in either language.
func matching(query string) []Product {
	words := strings.Fields(strings.ToLower(query))
	found := []Product{}
	for _, p := range productRange(1, searchable) {
		if p.hasAll(words) {
			found = append(found, p)
		}
	}
	return found
}

func (p Product) hasAll(words []string) bool {
	text := strings.ToLower(strings.Join([]string{p.Title, p.kind.english, p.kind.chinese, p.colour.english, p.colour.chinese}, " "))
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
