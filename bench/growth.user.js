// ==UserScript==
// @name         Benchmark: an untidy batch
// @match        http://shop.feedwright.test/*
// @sellerfeeds-entry-url http://shop.feedwright.test/product/{input.productId}
// @sellerfeeds-tool {"name":"untidy","inputSchema":{"type":"object","properties":{"productId":{"type":"string"}}}}
// ==/UserScript==

SellerFeeds.onTask(({ input }) => {
  if (input.productId.endsWith('3')) window.open('/');
  if (input.productId.endsWith('7')) throw new Error('One row in ten fails.');
  return { data: document.querySelector('#product')?.getAttribute('data-id') };
});
