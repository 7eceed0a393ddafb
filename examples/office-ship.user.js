// ==UserScript==
// @name         Demo shop: ship an order
// @name:zh-CN   演示商店：订单发货
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Logs in to the shipping office, and ships an order with its invoice
// @description:zh-CN 登录发货后台，上传发票并发货
// @match        http://shop.feedwright.test/*
// @grant        none
// @sellerfeeds-execution-mode driver
// @sellerfeeds-entry-url http://shop.feedwright.test/login?next=/office
// @sellerfeeds-tool {"name":"demo_shop_office_ship","title":"Ship an order","description":"Logs in, and ships an order unless it has been shipped. This cannot be undone.","inputSchema":{"type":"object","properties":{"password":{"type":"string","title":"Password","description":"The demo account's is open-sesame."},"orderId":{"type":"string","title":"Order","description":"Such as SO-1002.","pattern":"^SO-\\d+$"},"carrier":{"type":"string","title":"Carrier","description":"Who takes the parcel.","enum":["Crane Express","Heron Freight","纸鹤快递"],"default":"Crane Express"}},"required":["password","orderId"],"additionalProperties":false}}
// @feedwright-labels:zh-CN {"Ship an order":"订单发货","Logs in, and ships an order unless it has been shipped. This cannot be undone.":"登录后为尚未发货的订单发货。此操作无法撤销。"}
// @feedwright-labels:zh-CN {"Password":"密码","The demo account's is open-sesame.":"演示账号的密码是 open-sesame。"}
// @feedwright-labels:zh-CN {"Order":"订单号","Such as SO-1002.":"例如 SO-1002。"}
// @feedwright-labels:zh-CN {"Carrier":"快递公司","Who takes the parcel.":"由哪家公司承运。"}
// ==/UserScript==

// In driver mode the handler runs outside the page, so it goes on after the login form has loaded another.
const { page, expect } = Feedwright;

SellerFeeds.onTask(async ({ input }) => {
  await logIn(input.password);
  const row = await findOrder(input.orderId);
  // A second run must not ship it again.
  if (await row.getByRole('cell', { name: 'Shipped' }).isVisible()) {
    return { message: `${input.orderId} was shipped before`, data: { shipped: false } };
  }

  await row.getByRole('link', { name: 'Open' }).click();
  const city = await page.frameLocator('iframe[title=Label]').locator('address').innerText();
  await page.getByRole('combobox', { name: 'Carrier' }).click();
  await page.getByRole('option', { name: input.carrier }).click();
  await page.locator('input[type=file]').setInputFiles(new File([`Invoice for ${input.orderId}\n`], 'invoice.txt', { type: 'text/plain' }));

  page.once('dialog', (dialog) => (dialog.message().includes(input.orderId) ? dialog.accept() : dialog.dismiss()));
  const [response] = await Promise.all([page.waitForResponse('**/api/ship/*'), page.getByRole('button', { name: 'Ship' }).click()]);
  const answer = await response.json();
  if (!response.ok()) throw new Error(answer.error.message);
  return { message: `Shipped ${answer.id} to ${city}`, data: { shipped: true, carrier: answer.carrier, invoice: answer.invoice } };
});

/** @param {string} password */
async function logIn(password) {
  await page.getByLabel('User name').fill('demo');
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Log in' }).click();
  const outcome = page.locator('#orders, [role=alert]').filter({ visible: true });
  if (await outcome.getAttribute('role') === 'alert') throw Object.assign(new Error(await outcome.innerText()), { code: 'blocked' });
  await page.waitForLoadState();
}

/** @param {string} id */
async function findOrder(id) {
  await page.getByPlaceholder('Order or product').fill(id);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('progressbar')).toBeHidden();
  const row = page.getByRole('row').filter({ has: page.getByRole('cell', { name: id, exact: true }) });
  if (await row.count() === 0) throw new Error(`There is no order ${id}.`);
  return row;
}
