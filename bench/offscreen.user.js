// ==UserScript==
// @name         Benchmark: product, offscreen
// @namespace    feedwright.bench
// @version      1.0.0
// @description  Fetches and parses the product page without opening it
// @match        http://shop.feedwright.test/*
// @grant        none
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"bench_product","description":"Reads one product.","inputSchema":{"type":"object","properties":{"productId":{"type":"string","description":"The product's number."}},"required":["productId"]}}
// ==/UserScript==

SellerFeeds.onTask(async ({ input }) => {
  const reply = await SellerFeeds.fetch(`http://shop.feedwright.test/product/${encodeURIComponent(input.productId)}`);
  const product = new DOMParser().parseFromString(await reply.text(), 'text/html').querySelector('#product');
  if (!product) throw new Error(`The shop answered HTTP ${reply.status} with no product.`);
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
