package demoshop

import (
	"strings"
	"time"
)

// reviewsPerProduct brings a product page to about 28 KB, the size that the
// benchmarks state.
const reviewsPerProduct = 78

type review struct {
	Buyer int
	Stars string
	Date  string
	Text  string
}

var remarks = []string{
	"Arrived two days early, packed in paper with no plastic.",
	"做工很扎实，颜色和图片一样，放在书桌上正合适。",
	"The colour is a little warmer than in the picture, which suits the room.",
	"I have used it every day for three months and it still looks new.",
	"第二次购买了，这次是送给同事的，发货很快。",
	"Smaller than I expected, so do read the measurements first.",
	"We ordered twelve for the office and every one was faultless.",
	"包装有一点压痕，客服当天就处理好了。",
	"Plain, solid and fairly priced. I would buy it again.",
}

func (p Product) reviews() []review {
	newest := time.Date(2026, time.March, 31, 0, 0, 0, 0, time.UTC)
	reviews := make([]review, reviewsPerProduct)
	for i := range reviews {
		seed := p.number%1000 + i
		stars := 5 - seed*seed%7%3
		reviews[i] = review{
			Buyer: 1000 + seed*613%9000,
			Stars: strings.Repeat("★", stars) + strings.Repeat("☆", 5-stars),
			Date:  newest.AddDate(0, 0, -3*i).Format(time.DateOnly),
			Text:  remarks[seed%len(remarks)] + " " + remarks[(seed+1+i%7)%len(remarks)],
		}
	}
	return reviews
}
