// ==UserScript==
// @name         Demo shop: list the orders to ship
// @name:zh-CN   演示商店：发货订单列表
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Reads every page of the shipping office's list, and keeps its export
// @description:zh-CN 读取发货后台订单列表的每一页，并保存导出的文件
// @match        http://shop.feedwright.test/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/office
// @sellerfeeds-tool {"name":"demo_shop_office_list","title":"List the orders to ship","description":"Lists the shipping office's orders, and downloads them as a CSV file. Changes nothing.","inputSchema":{"type":"object","properties":{"keyword":{"type":"string","title":"Keyword","description":"Part of an order's number or product, such as lamp.","default":""},"status":{"type":"string","title":"Status","description":"Which orders to list.","enum":["All","New","Shipped"],"default":"All"}},"additionalProperties":false}}
// @feedwright-labels:zh-CN {"List the orders to ship":"列出发货订单","Lists the shipping office's orders, and downloads them as a CSV file. Changes nothing.":"列出发货后台的订单，并下载为 CSV 文件。不会修改任何数据。"}
// @feedwright-labels:zh-CN {"Keyword":"关键词","Part of an order's number or product, such as lamp.":"订单号或商品名称的一部分，例如“台灯”。"}
// @feedwright-labels:zh-CN {"Status":"订单状态","Which orders to list.":"要列出哪些订单。","All":"全部","New":"待发货","Shipped":"已发货"}
// ==/UserScript==

const maxPages = 50;

// The office is a single-page app: it never loads another document, so page mode is enough.
SellerFeeds.onTask(async ({ input }) => {
  if (typeof Feedwright === 'undefined') throw new Error('This script uses locators, which need Feedwright.');
  const { page, expect } = Feedwright;

  // The old rows stay under the spinner until the new ones come.
  async function awaitList() {
    await expect(page.getByRole('progressbar')).toBeHidden();
    const [problem] = await page.getByRole('alert').allTextContents();
    if (problem) throw new Error(problem);
  }

  await awaitList();
  await page.getByPlaceholder('Order or product').fill(input.keyword);
  await page.getByRole('combobox', { name: 'Status' }).click(); // It is no <select>, so open it as a person does.
  await page.getByRole('option', { name: input.status }).click();
  await page.getByRole('button', { name: 'Find' }).click();

  const orders = [];
  const next = page.getByRole('button', { name: 'Next' });
  for (let number = 1; ; number++) {
    await awaitList();
    await expect(page.getByRole('navigation', { name: 'Pages' })).toContainText(`Page ${number} of`);
    for (const row of await page.locator('tbody tr').all()) {
      const [id, product, status] = await row.getByRole('cell').allTextContents();
      orders.push({ id, product, status });
    }
    if (!await next.isEnabled()) break;
    if (number === maxPages) throw new Error(`The list has more than ${maxPages} pages: give a keyword.`);
    await next.click();
  }

  // The download becomes one of the task's files. Waiting for it makes the task fail if none comes.
  await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: 'Export' }).click()]);
  return { message: `Found ${orders.length} ${orders.length === 1 ? 'order' : 'orders'}`, data: { orders } };
});
