package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/feedwright/feedwright/internal/demoshop"
)

// flow is a purchase over six pages. Feedwright and Playwright Test both run this very text.
const flow = `await page.getByLabel('User name').fill(input.username);
await page.getByLabel('Password').fill(input.password);
await page.getByRole('button', { name: 'Log in' }).click();
await expect(page.getByRole('heading', { name: 'Your orders' })).toBeVisible();

await page.getByRole('searchbox').fill(input.title);
await page.getByRole('button', { name: 'Search' }).click();
await expect(page).toHaveURL(/search/);
await page.locator('#results [data-id="' + input.productId + '"]').getByRole('link').click();
await expect(page.locator('#product h1')).toHaveText(input.title);

await page.getByLabel('Quantity').fill('2');
await page.getByRole('button', { name: 'Add to cart' }).click();
await expect(page.locator('#total')).toHaveText(input.total);
await page.getByRole('button', { name: 'Place the order' }).click();
await expect(page.locator('.order').first()).toContainText('2 × ' + input.title);
await expect(page.locator('.order .status').first()).toHaveText('placed');
`

// flows is 12, or as few as -tasks asks for. The products A1 to A12 are in stock.
func (l *lab) flows() int { return min(12, l.tasks) }

// writeFlows starts a shop for each flow, since a shop has only one cart.
func (l *lab) writeFlows() (file string, err error) {
	var cases []map[string]any
	for i := range l.flows() {
		shop, err := demoshop.Start(demoshop.Config{})
		if err != nil {
			return "", err
		}
		l.flowShops = append(l.flowShops, shop)
		p, _ := demoshop.Find("A" + strconv.Itoa(i+1))
		cases = append(cases, map[string]any{
			"name": "buys " + p.ID, "url": "http://" + shop.Addr + "/login", "run": flow,
			"input": map[string]string{
				"username": demoshop.Username, "password": demoshop.Password,
				"productId": p.ID, "title": p.Title, "total": "¥" + (2 * p.Price).String(),
			},
		})
	}
	return l.writeSuite("flows", map[string]any{"cases": cases})
}

func (l *lab) writeSuite(name string, suite map[string]any) (file string, err error) {
	text, err := json.Marshal(suite) // JSON is YAML too
	file = filepath.Join(l.scratch, name+".test.yaml")
	return file, errors.Join(err, os.WriteFile(file, text, 0o600))
}
