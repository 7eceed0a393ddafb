// ==UserScript==
// @name         Demo shop: search to Feishu Bitable
// @name:zh-CN   演示商店：搜索结果写入飞书多维表格
// @namespace    feedwright.examples
// @version      1.0.0
// @description  Appends the first page of a search to a Feishu Bitable
// @description:zh-CN 把第一页搜索结果追加到飞书多维表格
// @match        http://shop.feedwright.test/*
// @connect      https://open.feishu.cn/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/search?q={input.keyword}
// @sellerfeeds-variable {"title":"Feishu Bitable","description":"A table with the text fields Number and Title and the number field Price, and a custom app that may edit it.","schema":{"type":"object","properties":{"appId":{"type":"string","title":"App ID","description":"From the app's credentials page; it begins with cli_."},"appSecret":{"type":"string","title":"App Secret","description":"From the same page.","format":"password"},"tableUrl":{"type":"string","title":"Table address","description":"Copied from the browser: https://NAME.feishu.cn/base/...?table=..."}},"required":["appId","appSecret","tableUrl"]}}
// @sellerfeeds-tool {"name":"demo_shop_search_to_bitable","title":"Save a search to Bitable","description":"Appends one row to the preset's table for each product on the first page of results. Running it again appends them again.","inputSchema":{"type":"object","properties":{"keyword":{"type":"string","title":"Keyword","description":"What to search for, such as lamp or 台灯.","minLength":1}},"required":["keyword"],"additionalProperties":false},"outputSchema":{"type":"object","properties":{"recordIds":{"type":"array","items":{"type":"string"}}},"required":["recordIds"]}}
// ==/UserScript==

SellerFeeds.onTask(async ({ input, variables }) => {
  // A template is only a form, so nothing has checked the preset yet.
  const missing = ['appId', 'appSecret', 'tableUrl'].filter((name) => !variables[name]);
  if (missing.length > 0) throw new Error(`The preset lacks ${missing.join(', ')}. Fill in the Feishu Bitable template.`);
  const table = tablePath(variables.tableUrl);

  const results = document.querySelector('#results');
  if (!results) throw new Error(document.querySelector('[role=alert]')?.textContent ?? 'The page has no list of results.');
  const records = Array.from(results.querySelectorAll('.card'), toRecord);
  if (records.length === 0) return { message: `Nothing matches "${input.keyword}"`, data: { recordIds: [] } };

  const { tenant_access_token: token } = await feishu('auth/v3/tenant_access_token/internal', {
    app_id: variables.appId,
    app_secret: variables.appSecret,
  });
  // One request, never retried: a failure cannot leave half of the rows, or two of each.
  /** @type {{data: {records: {record_id: string}[]}}} */
  const { data } = await feishu(`${table}/records/batch_create`, { records }, token);

  return {
    message: `Added ${data.records.length} of ${results.getAttribute('data-total')} products for "${input.keyword}"`,
    data: { recordIds: data.records.map((record) => record.record_id) },
    links: [{ title: 'Open the table', url: variables.tableUrl }],
  };
});

/** @param {string} address */
function tablePath(address) {
  const [, base, table] = address.match(/\/base\/(\w+)\?(?:.*&)?table=(\w+)/) ?? [];
  if (!table) throw new Error('tableUrl must look like https://NAME.feishu.cn/base/...?table=...; a /wiki/ address will not do.');
  return `bitable/v1/apps/${base}/tables/${table}`;
}

/** @param {Element} card */
function toRecord(card) {
  const price = card.querySelector('.price')?.textContent.match(/\d+\.\d\d/)?.[0];
  return {
    fields: {
      Number: card.getAttribute('data-id'),
      Title: card.querySelector('h3')?.textContent ?? null,
      Price: price ? Number(price) : null,
    },
  };
}

/**
 * @param {string} path
 * @param {object} body
 * @param {string} [token]
 */
async function feishu(path, body, token) {
  const reply = await SellerFeeds.fetch(`https://open.feishu.cn/open-apis/${path}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json; charset=utf-8', ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  });
  const answer = await reply.json().catch(() => {
    throw new Error(`Feishu answered HTTP ${reply.status} without JSON. Look at the table before running this again.`);
  });
  // Feishu reports most errors inside HTTP 200: only code 0 is a success.
  if (answer.code === 0) return answer;
  const tooManyRequests = answer.code === 1254290 || reply.status === 429;
  throw Object.assign(new Error(`Feishu refused: ${answer.msg} (code ${answer.code})`), {
    code: tooManyRequests ? 'rate_limited' : undefined,
  });
}
