// ==UserScript==
// @name         Demo shop: API search
// @name:zh-CN   演示商店：接口搜索
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Finds the cheapest products in stock through the shop's API, without opening a page
// @description:zh-CN 不打开页面，通过商店接口查找有货且最便宜的商品
// @match        http://shop.feedwright.test/*
// @grant        none
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"demo_shop_cheapest","title":"Find the cheapest products","description":"Lists the cheapest products in stock that match a keyword, with prices in yuan. Changes nothing.","inputSchema":{"type":"object","properties":{"keyword":{"type":"string","title":"Keyword","description":"What to search for, such as lamp or 台灯.","minLength":1},"limit":{"type":"integer","title":"Products","description":"How many products to list at most.","minimum":1,"maximum":100,"default":5}},"required":["keyword"],"additionalProperties":false},"outputSchema":{"type":"object","properties":{"inStock":{"type":"integer"},"products":{"type":"array","items":{"type":"object"}}},"required":["inStock","products"]}}
// @feedwright-labels:zh-CN {"Find the cheapest products":"查找最便宜的商品","Lists the cheapest products in stock that match a keyword, with prices in yuan. Changes nothing.":"按关键词列出有货且最便宜的商品，价格以元为单位。不会修改任何数据。"}
// @feedwright-labels:zh-CN {"Keyword":"关键词","What to search for, such as lamp or 台灯.":"要搜索的内容，例如“台灯”或“lamp”。"}
// @feedwright-labels:zh-CN {"Products":"商品数量","How many products to list at most.":"最多列出多少件商品。"}
// ==/UserScript==

/** @typedef {{id: string, title: string, colour: string, price: number, stock: number}} Product */

SellerFeeds.onTask(async ({ input }) => {
  /** @type {Product[]} */
  const inStock = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const results = await search(input.keyword, page);
    pages = results.pages;
    inStock.push(...results.products.filter((product) => product.stock > 0));
    SellerFeeds.emit('task-progress', { current: page, total: pages });
  }

  const products = inStock.sort((a, b) => a.price - b.price).slice(0, input.limit);
  return {
    message: products.length > 0
      ? `${inStock.length} in stock for "${input.keyword}", from ¥${products[0].price.toFixed(2)}`
      : `Nothing in stock matches "${input.keyword}"`,
    data: { inStock: inStock.length, products },
  };
});

/**
 * @param {string} keyword
 * @param {number} page
 * @returns {Promise<{pages: number, products: Product[]}>}
 */
async function search(keyword, page) {
  const query = new URLSearchParams({ q: keyword, page: String(page) });
  const reply = await SellerFeeds.fetch(`http://shop.feedwright.test/api/products?${query}`);
  if (!reply.ok) {
    // One missing page fails the task: the cheapest product may be on it.
    const code = { 401: 'blocked', 403: 'blocked', 429: 'rate_limited' }[reply.status];
    throw Object.assign(new Error(`The shop answered page ${page} with HTTP ${reply.status}.`), { code });
  }
  return reply.json();
}
