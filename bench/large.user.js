// ==UserScript==
// @name         Large
// @namespace    feedwright.bench
// @version      1.0.0
// @description  Returns a result of a given shape and size
// @match        http://shop.feedwright.test/*
// @grant        none
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"plain","description":"Has no outputSchema.","inputSchema":{"type":"object"}}
// @sellerfeeds-tool {"name":"meets","description":"Meets its outputSchema.","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"text":{"type":"string"},"records":{"type":"array","items":{"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"title":{"type":"string"},"price":{"type":"number"}}}}}}}
// @sellerfeeds-tool {"name":"breaks","description":"Breaks its outputSchema in every record.","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"text":{"type":"number"},"records":{"type":"array","items":{"type":"object","required":["sku"],"properties":{"price":{"type":"string"}}}}}}}
// ==/UserScript==

SellerFeeds.onTask(({ input: { place, unit, count } }) => {
  if (place === 'records') return { data: { records: Array.from({ length: count }, (_, i) => ({ id: 1_000_000 + i, title: unit, price: 12.5 })) } };
  const text = unit.repeat(count);
  if (place === 'text') return { data: { text } };
  if (place === 'message') return { message: text, data: { text: '' } };
  if (place === 'binary') return { data: { text: '' }, files: [{ name: 'large', format: 'bin', content: btoa(text), encoding: 'base64' }] };
  return { data: { text: '' }, files: [{ name: 'large', format: 'text', content: text }] };
});
