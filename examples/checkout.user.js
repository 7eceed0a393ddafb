// ==UserScript==
// @name         Demo shop: check out
// @name:zh-CN   演示商店：下单
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Logs in, searches, pages through the results and orders one product
// @description:zh-CN 登录、搜索、翻页，然后下单购买一件商品
// @match        http://shop.feedwright.test/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/login
// @sellerfeeds-tool {"name":"demo_shop_checkout","title":"Order a product","description":"Finds a product through the search and places an order for one. Running it again orders another.","inputSchema":{"type":"object","properties":{"username":{"type":"string","title":"User name","description":"The shop's account.","default":"demo"},"password":{"type":"string","title":"Password","description":"The demo shop's is open-sesame.","format":"password"},"keyword":{"type":"string","title":"Keyword","description":"What to search for, such as lamp or 台灯.","minLength":1},"productId":{"type":"string","title":"Product number","description":"Which of the results to order, such as A99.","pattern":"^\\w+$"}},"required":["password","keyword","productId"],"additionalProperties":false},"outputSchema":{"type":"object","properties":{"orderId":{"type":["string","null"]},"pagesRead":{"type":"integer"}},"required":["orderId","pagesRead"]}}
// @feedwright-labels:zh-CN {"Order a product":"下单购买商品","Finds a product through the search and places an order for one. Running it again orders another.":"搜索到商品后下单购买一件。再次运行会再下一单。"}
// @feedwright-labels:zh-CN {"User name":"用户名","The shop's account.":"商店的账号。"}
// @feedwright-labels:zh-CN {"Password":"密码","The demo shop's is open-sesame.":"演示商店的密码是 open-sesame。"}
// @feedwright-labels:zh-CN {"Keyword":"关键词","What to search for, such as lamp or 台灯.":"要搜索的内容，例如“台灯”或“lamp”。"}
// @feedwright-labels:zh-CN {"Product number":"商品编号","Which of the results to order, such as A99.":"要购买搜索结果中的哪一件，例如 A99。"}
// ==/UserScript==

// The handler is called once on each page, and state.step says which page it expects.
SellerFeeds.onTask(async ({ input, state = { step: 'login', pagesRead: 0 } }) => {
  if (typeof Feedwright === 'undefined') throw new Error('This script works over several pages, which needs Feedwright.');
  // A wrong password, the robot check and the rate limit each explain themselves here.
  const notice = document.querySelector('[role=alert]')?.textContent;
  if (notice) throw new Error(notice);

  /**
   * @param {string} selector
   * @param {string} step
   */
  const follow = (selector, step) => Feedwright.nextPage({ ...state, step }, () => Feedwright.click(selector));

  if (state.step === 'login') {
    await Feedwright.fill('#username', input.username);
    await Feedwright.fill('#password', input.password);
    return follow('#login button', 'search');
  }
  if (document.querySelector('#login')) throw Object.assign(new Error('Not logged in: the shop asks for a login again.'), { code: 'blocked' });

  switch (state.step) {
    case 'search':
      await Feedwright.fill('#search input', input.keyword);
      return Feedwright.nextPage({ ...state, step: 'results' }, () => Feedwright.press('Enter'));

    case 'results': {
      await Feedwright.waitFor('#results');
      state.pagesRead++;
      const link = `.card[data-id="${input.productId}"] a`;
      if (document.querySelector(link)) return follow(link, 'product');
      if (document.querySelector('a[rel=next]')) return follow('a[rel=next]', 'results');
      return { message: `${input.productId} is not among the results for "${input.keyword}"`, data: { orderId: null, pagesRead: state.pagesRead } };
    }

    case 'product':
      return follow('#buy button', 'cart');

    case 'cart': {
      const quantities = Array.from(document.querySelectorAll('#cart .quantity'), (cell) => cell.textContent);
      if (quantities.join() !== '1') throw new Error('The cart holds more than this one product, so nothing was ordered.');
      return follow('#checkout button', 'done');
    }

    default: {
      const orderId = (await Feedwright.waitFor('#orders .number')).textContent;
      await Feedwright.screenshot('order', { selector: '#orders' });
      return { message: `Placed order ${orderId}`, data: { orderId, pagesRead: state.pagesRead } };
    }
  }
});
