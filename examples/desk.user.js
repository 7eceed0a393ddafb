// ==UserScript==
// @name         Demo shop: seller's desk
// @name:zh-CN   演示商店：卖家后台
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Exports the shop's sales, after deleting one if asked to
// @description:zh-CN 导出店铺的销售记录，可先删除其中一条
// @match        http://shop.feedwright.test/*
// @run-at       document-idle
// @grant        none
// @feedwright-dialogs accept
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/desk
// @sellerfeeds-tool {"name":"demo_shop_desk","title":"Export the sales","description":"Downloads the sales and the statement as CSV files. Needs a login. With deleteSale, it first deletes that sale for good.","inputSchema":{"type":"object","properties":{"deleteSale":{"type":"string","title":"Sale to delete","description":"The sale's 19 digits, such as 7615917337495251231.","pattern":"^\\d+$"}},"additionalProperties":false},"outputSchema":{"type":"object","properties":{"ids":{"type":"array","items":{"type":"string"}}},"required":["ids"]}}
// @feedwright-labels:zh-CN {"Export the sales":"导出销售记录","Downloads the sales and the statement as CSV files. Needs a login. With deleteSale, it first deletes that sale for good.":"把销售记录和对账单下载为 CSV 文件，需要登录。如果填写了要删除的记录，会先将它永久删除。"}
// @feedwright-labels:zh-CN {"Sale to delete":"要删除的销售记录","The sale's 19 digits, such as 7615917337495251231.":"销售记录的 19 位编号，例如 7615917337495251231。"}
// ==/UserScript==

// Feedwright waits out the desk's "please wait" page, and reports its jump to the login page as blocked.
SellerFeeds.onTask(async ({ input }) => {
  if (typeof Feedwright === 'undefined') throw new Error('This script keeps the downloads of a page, which needs Feedwright.');
  const notice = document.querySelector('[role=alert]')?.textContent;
  if (notice) throw new Error(notice);
  await Feedwright.waitFor('#sales');

  if (input.deleteSale) {
    const row = `#sales [data-id="${input.deleteSale}"]`;
    if (!document.querySelector(row)) throw new Error(`There is no sale ${input.deleteSale}.`);
    await Feedwright.click(`${row} button`); // The page asks "Delete?", and @feedwright-dialogs answers.
    await Feedwright.waitFor(`#sales:not(:has([data-id="${input.deleteSale}"]))`);
  }

  // Both downloads become the task's files, even if they end after the handler does.
  await Feedwright.click('#export');
  await Feedwright.click('#statement');

  const reply = await SellerFeeds.fetch('http://shop.feedwright.test/api/sales');
  if (!reply.ok) throw new Error(`The list of sales answered HTTP ${reply.status}.`);
  /** @type {{sales: {id: string}[]}} An id is too long for a number, so json() gives it as a string. */
  const { sales } = await reply.json();
  return { message: `Exported ${sales.length} ${sales.length === 1 ? 'sale' : 'sales'}`, data: { ids: sales.map((sale) => sale.id) } };
});
