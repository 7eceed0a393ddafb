// ==UserScript==
// @name         Demo shop: search
// @name:zh-CN   演示商店：搜索
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Collects the pages of a search into a CSV file
// @description:zh-CN 把多页搜索结果汇总成一个 CSV 文件
// @match        http://shop.feedwright.test/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/search?q={input.keyword}
// @sellerfeeds-tool {"name":"demo_shop_search","title":"Search the shop","description":"Lists the products that match a keyword, with prices in yuan. Changes nothing.","inputSchema":{"type":"object","properties":{"keyword":{"type":"string","title":"Keyword","description":"What to search for, such as lamp or 台灯.","minLength":1},"maxPages":{"type":"integer","title":"Pages","description":"How many pages of results to read at most.","minimum":1,"maximum":50,"default":10}},"required":["keyword"],"additionalProperties":false},"outputSchema":{"type":"object","properties":{"total":{"type":"integer"},"complete":{"type":"boolean"},"products":{"type":"array","items":{"type":"object"}}},"required":["total","complete","products"]}}
// @feedwright-labels:zh-CN {"Search the shop":"搜索商品","Lists the products that match a keyword, with prices in yuan. Changes nothing.":"列出符合关键词的商品，价格以元为单位。不会修改任何数据。"}
// @feedwright-labels:zh-CN {"Keyword":"关键词","What to search for, such as lamp or 台灯.":"要搜索的内容，例如“台灯”或“lamp”。"}
// @feedwright-labels:zh-CN {"Pages":"页数","How many pages of results to read at most.":"最多读取多少页搜索结果。"}
// ==/UserScript==

/** @typedef {{id: string | null, title: string | null, price: number | null}} Product */

SellerFeeds.onTask(async ({ input }) => {
  let results = resultsOf(document);
  const total = Number(results.getAttribute('data-total'));
  const pages = Math.min(Number(results.getAttribute('data-pages')), input.maxPages);

  /** @type {Product[]} */
  const products = [];
  for (let page = 1; ; page++) {
    products.push(...Array.from(results.querySelectorAll('.card'), readProduct));
    SellerFeeds.emit('task-progress', { current: page, total: pages });

    const next = results.querySelector('a[rel=next]')?.getAttribute('href');
    if (!next || page >= pages) break;
    // Following the link would unload this script, so the next page is fetched.
    results = resultsOf(await load(next, page + 1));
  }

  const data = { total, complete: products.length === total, products };
  if (total === 0) return { message: `Nothing matches "${input.keyword}"`, data };
  return {
    message: `Read ${products.length} of ${total} products for "${input.keyword}"`,
    data,
    files: [{ name: 'products.csv', format: 'csv', content: toCSV(products) }],
  };
});

/**
 * A page without the list is a failure; only a list with nothing in it is an empty result.
 * @param {Document} page
 */
function resultsOf(page) {
  const results = page.querySelector('#results');
  if (results) return results;
  throw new Error(page.querySelector('[role=alert]')?.textContent ?? 'The page has no list of results.');
}

/**
 * @param {string} href
 * @param {number} page
 */
async function load(href, page) {
  const response = await fetch(new URL(href, location.href));
  if (!response.ok) {
    const code = { 401: 'blocked', 403: 'blocked', 429: 'rate_limited' }[response.status];
    throw Object.assign(new Error(`The shop answered page ${page} with HTTP ${response.status}.`), { code });
  }
  return new DOMParser().parseFromString(await response.text(), 'text/html');
}

/**
 * @param {Element} card
 * @returns {Product}
 */
function readProduct(card) {
  const price = card.querySelector('.price')?.textContent.match(/\d+\.\d\d/)?.[0];
  return {
    id: card.getAttribute('data-id'),
    title: card.querySelector('h3')?.textContent ?? null,
    price: price ? Number(price) : null,
  };
}

/** @param {Product[]} products */
function toCSV(products) {
  const rows = [['id', 'title', 'price'], ...products.map(({ id, title, price }) => [id, title, price])];
  // Excel reads UTF-8 only after a byte-order mark.
  return `\uFEFF${rows.map((row) => `${row.map(toCell).join(',')}\r\n`).join('')}`;
}

/** @param {string | number | null} value */
function toCell(value) {
  if (typeof value !== 'string') return value ?? '';
  // The apostrophe keeps a spreadsheet from running a page's text as a formula.
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}
