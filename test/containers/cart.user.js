// ==UserScript==
// @name         Fill the cart
// @description  Puts a product in the cart, and then waits until A1 is there too
// @match        http://shop.feedwright.test/*
// @sellerfeeds-entry-url http://shop.feedwright.test/cart
// @sellerfeeds-tool {"name":"fill_cart","description":"Puts a product in the cart.","inputSchema":{"type":"object","properties":{"id":{"type":"string","description":"The product."}},"required":["id"]}}
// ==/UserScript==

SellerFeeds.onTask(async ({ input }) => {
  let cart = await fetch('/cart', { method: 'POST', body: new URLSearchParams({ id: input.id }) });
  while (!(await cart.text()).includes('href="/product/A1"')) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    cart = await fetch('/cart');
  }
  return { message: `Added ${input.id}` };
});
