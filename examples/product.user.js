// ==UserScript==
// @name         Demo shop: product
// @name:zh-CN   演示商店：商品查询
// @namespace    feedwright.examples
// @version      1.0.1
// @description  Reads one product's title, price and stock
// @description:zh-CN 读取一个商品的标题、价格和库存
// @match        http://shop.feedwright.test/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/product/{input.productId}
// @sellerfeeds-tool {"name":"demo_shop_product","title":"Look up a product","description":"Reads a product's title, price in yuan and stock. Changes nothing.","inputSchema":{"type":"object","properties":{"productId":{"type":"string","title":"Product number","description":"The shop's number for the product, such as A1.","minLength":1}},"required":["productId"],"additionalProperties":false},"outputSchema":{"type":"object","properties":{"id":{"type":"string"},"title":{"type":"string"},"colour":{"type":["string","null"]},"price":{"type":"number"},"stock":{"type":["integer","null"]}},"required":["id","title","price"]}}
// @sellerfeeds-variable {"title":"Stock alert","description":"Has the message say when a product is running out.","schema":{"type":"object","properties":{"lowStock":{"type":"integer","title":"Low stock","description":"A stock below this number is low.","minimum":1}},"required":["lowStock"]}}
// @feedwright-labels:zh-CN {"Look up a product":"查询商品","Reads a product's title, price in yuan and stock. Changes nothing.":"读取商品的标题、价格（元）和库存。不会修改任何数据。"}
// @feedwright-labels:zh-CN {"Product number":"商品编号","The shop's number for the product, such as A1.":"商品在商店中的编号，例如 A1。"}
// @feedwright-labels:zh-CN {"Stock alert":"库存预警","Has the message say when a product is running out.":"商品快卖完时，在消息中提醒。"}
// @feedwright-labels:zh-CN {"Low stock":"库存下限","A stock below this number is low.":"库存低于这个数量时提醒。"}
// ==/UserScript==

SellerFeeds.onTask(({ input, variables }) => {
  const product = document.querySelector('#product');
  if (!product) {
    // An unknown number, the robot check and the rate limit each explain themselves here.
    const notice = document.querySelector('[role=alert]')?.textContent;
    throw new Error(notice ?? `The page for ${input.productId} shows no product.`);
  }

  const title = product.querySelector('h1')?.textContent;
  const price = product.querySelector('.price')?.textContent.match(/\d+\.\d\d/)?.[0];
  if (!title || !price) throw new Error('The product has no title or no price. Has the page changed?');

  // What the page does not say stays null: an unknown stock is not a stock of 0.
  const stock = product.querySelector('#stock')?.getAttribute('data-count');
  const low = stock && Number(stock) < Number(variables.lowStock);
  return {
    message: `${title} costs ¥${price}${low ? ', and is running out' : ''}`,
    data: {
      id: product.getAttribute('data-id'),
      title,
      colour: product.querySelector('#colour')?.textContent ?? null,
      price: Number(price),
      stock: stock ? Number(stock) : null,
    },
  };
});
