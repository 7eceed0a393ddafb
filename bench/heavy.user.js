// ==UserScript==
// @name         Benchmark: product, in a single-page app
// @namespace    feedwright.bench
// @version      1.0.0
// @description  Waits until the app has drawn the product, and reads it
// @match        http://shop.feedwright.test/*
// @grant        none
// @sellerfeeds-entry-url http://shop.feedwright.test/product/{input.productId}
// @sellerfeeds-tool {"name":"bench_product","description":"Reads one product.","inputSchema":{"type":"object","properties":{"productId":{"type":"string","description":"The product's number."}},"required":["productId"]}}
// ==/UserScript==

SellerFeeds.onTask(async () => {
  /** @type {Element} */
  const product = document.querySelector('#product') ?? await new Promise((found) => {
    new MutationObserver(() => {
      const drawn = document.querySelector('#product');
      if (drawn) found(drawn);
    }).observe(document, { childList: true, subtree: true });
  });
  return {
    data: {
      id: product.getAttribute('data-id'),
      title: product.querySelector('h1')?.textContent,
      colour: product.querySelector('#colour')?.textContent,
      price: Number(product.querySelector('.price')?.textContent.match(/\d+\.\d\d/)?.[0]),
      stock: Number(product.querySelector('#stock')?.getAttribute('data-count')),
    },
  };
});
