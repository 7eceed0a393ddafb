// ==UserScript==
// @name         Demo shop: orders
// @name:zh-CN   演示商店：订单
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Lists the orders of the account that is logged in
// @description:zh-CN 列出当前登录账号的订单
// @match        http://shop.feedwright.test/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/orders
// @sellerfeeds-tool {"name":"demo_shop_orders","title":"List my orders","description":"Lists the account's orders, newest first, with totals in yuan. Needs a login. Changes nothing.","inputSchema":{"type":"object","properties":{"status":{"type":"string","title":"Status","description":"Which orders to list.","enum":["any","placed","shipped","delivered"],"default":"any"}},"additionalProperties":false},"outputSchema":{"type":"object","properties":{"orders":{"type":"array","items":{"type":"object"}}},"required":["orders"]}}
// @feedwright-labels:zh-CN {"List my orders":"列出我的订单","Lists the account's orders, newest first, with totals in yuan. Needs a login. Changes nothing.":"从新到旧列出账号的订单，金额以元为单位。需要登录，不会修改任何数据。"}
// @feedwright-labels:zh-CN {"Status":"订单状态","Which orders to list.":"要列出哪些订单。","any":"全部","placed":"已下单","shipped":"已发货","delivered":"已送达"}
// ==/UserScript==

SellerFeeds.onTask(({ input }) => {
  // The login page comes with HTTP 200. Feedwright knows it by its password field; other runners need this check.
  if (document.querySelector('#login')) {
    throw Object.assign(new Error('Not logged in. Log in to the shop, then run this again.'), { code: 'blocked' });
  }
  const table = document.querySelector('#orders');
  if (!table) {
    throw new Error(document.querySelector('[role=alert]')?.textContent ?? 'The page has no table of orders.');
  }

  const orders = Array.from(table.querySelectorAll('.order'), readOrder)
    .filter((order) => input.status === 'any' || order.status === input.status);
  return { message: `Found ${orders.length} ${orders.length === 1 ? 'order' : 'orders'}`, data: { orders } };
});

/** @param {Element} row */
function readOrder(row) {
  /** @param {string} selector */
  const text = (selector) => row.querySelector(selector)?.textContent ?? null;
  const total = text('.price')?.match(/\d+\.\d\d/)?.[0];
  return {
    id: text('.number'), // Stays text: a spreadsheet rounds a number of 16 digits.
    date: text('.date'),
    status: text('.status'),
    total: total ? Number(total) : null,
  };
}
