// The cases of a Feedwright suite, for Playwright Test: each has run, or else is for product.user.js.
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

const AsyncFunction = /** @type {FunctionConstructor} */ ((async () => {}).constructor);

for (const { name, input, url, run, expect: wanted } of JSON.parse(readFileSync(BENCH_SUITE, 'utf8')).cases) {
  test(name, async ({ page }) => {
    if (run) {
      await page.goto(url);
      await new AsyncFunction('page', 'expect', 'input', run)(page, expect, input);
      return;
    }
    await page.goto(`http://${BENCH_HOST}/product/${input.productId}`);
    // One round trip, which is faster than a locator for each field.
    expect(await page.evaluate(() => ({
      id: document.querySelector('#product')?.getAttribute('data-id'),
      title: document.querySelector('#product h1')?.textContent,
      colour: document.querySelector('#colour')?.textContent,
      price: Number(document.querySelector('#product .price')?.textContent.match(/\d+\.\d\d/)?.[0]),
      stock: Number(document.querySelector('#stock')?.getAttribute('data-count')),
    }))).toEqual(wanted.data);
  });
}
