// The cases of a Feedwright suite for product.user.js, as Playwright Test checks.
/* global document -- the function given to evaluate runs in the page */
import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';

const { BENCH_SUITE = '', BENCH_BROWSER, BENCH_HOST, BENCH_ADDRESS } = process.env;

test.use({
  launchOptions: {
    executablePath: BENCH_BROWSER,
    args: [`--host-resolver-rules=MAP ${BENCH_HOST} ${BENCH_ADDRESS}`],
    chromiumSandbox: process.getuid?.() !== 0,
  },
});

for (const { name, input, expect: { data } } of JSON.parse(readFileSync(BENCH_SUITE, 'utf8')).cases) {
  test(name, async ({ page }) => {
    await page.goto(`http://${BENCH_HOST}/product/${input.productId}`);
    // One round trip, which is faster than a locator for each field.
    expect(await page.evaluate(() => ({
      id: document.querySelector('#product')?.getAttribute('data-id'),
      title: document.querySelector('#product h1')?.textContent,
      colour: document.querySelector('#colour')?.textContent,
      price: Number(document.querySelector('#product .price')?.textContent.match(/\d+\.\d\d/)?.[0]),
      stock: Number(document.querySelector('#stock')?.getAttribute('data-count')),
    }))).toEqual(data);
  });
}
