// ==UserScript==
// @name         Demo shop: search to Feishu Bitable
// @name:zh-CN   演示商店：搜索结果写入飞书多维表格
// @namespace    feedwright.examples
// @version      1.1.1
// @description  Appends the first page of a search to a Feishu Bitable
// @description:zh-CN 把第一页搜索结果追加到飞书多维表格
// @match        http://shop.feedwright.test/*
// @connect      https://open.feishu.cn/*
// @connect      https://base-api.feishu.cn/*
// @connect      https://open.larksuite.com/*
// @connect      https://base-api.larksuite.com/*
// @run-at       document-idle
// @grant        none
// @sellerfeeds-execution-mode page
// @sellerfeeds-entry-url http://shop.feedwright.test/search?q={input.keyword}
// @sellerfeeds-variable {"title":"Feishu Bitable","description":"A table with the text fields Number and Title and the number field Price, and a custom app that may edit it.","schema":{"type":"object","properties":{"appId":{"type":"string","title":"App ID","description":"From the app's credentials page; it begins with cli_."},"appSecret":{"type":"string","title":"App Secret","description":"From the same page.","format":"password"},"tableUrl":{"type":"string","title":"Table address","description":"Copied from the browser: https://NAME.feishu.cn/base/...?table=..."}},"required":["appId","appSecret","tableUrl"]}}
// @sellerfeeds-variable {"title":"Feishu Bitable, with a personal token","description":"The same table, written with its own authorisation code and no app.","schema":{"type":"object","properties":{"baseToken":{"type":"string","title":"Personal token","description":"The base's authorisation code; it begins with pt-.","format":"password"},"appToken":{"type":"string","title":"Base ID","description":"What follows /base/ in the table's address."},"tableId":{"type":"string","title":"Table ID","description":"What follows table= in the address; it begins with tbl."},"baseUrl":{"type":"string","title":"Address","description":"The table's address, or the API's. Lark needs it; without it, the rows go to Feishu."}},"required":["baseToken","appToken","tableId"]}}
// @sellerfeeds-tool {"name":"demo_shop_search_to_bitable","title":"Save a search to Bitable","description":"Appends one row to the preset's table for each product on the first page of results. Running it again appends them again.","inputSchema":{"type":"object","properties":{"keyword":{"type":"string","title":"Keyword","description":"What to search for, such as lamp or 台灯.","minLength":1}},"required":["keyword"],"additionalProperties":false},"outputSchema":{"type":"object","properties":{"recordIds":{"type":"array","items":{"type":"string"}}},"required":["recordIds"]}}
// @feedwright-labels:zh-CN {"Feishu Bitable":"飞书多维表格","A table with the text fields Number and Title and the number field Price, and a custom app that may edit it.":"需要一张含有文本字段 Number、Title 和数字字段 Price 的数据表，以及一个有权编辑它的自建应用。"}
// @feedwright-labels:zh-CN {"App ID":"应用 ID（App ID）","From the app's credentials page; it begins with cli_.":"在应用的凭证页面上，以 cli_ 开头。"}
// @feedwright-labels:zh-CN {"App Secret":"应用密钥（App Secret）","From the same page.":"在同一个页面上。"}
// @feedwright-labels:zh-CN {"Table address":"表格网址","Copied from the browser: https://NAME.feishu.cn/base/...?table=...":"从浏览器地址栏复制：https://NAME.feishu.cn/base/...?table=..."}
// @feedwright-labels:zh-CN {"Feishu Bitable, with a personal token":"飞书多维表格（个人授权码）","The same table, written with its own authorisation code and no app.":"同样的数据表，用表格自己的授权码写入，不需要应用。"}
// @feedwright-labels:zh-CN {"Personal token":"个人授权码","The base's authorisation code; it begins with pt-.":"多维表格的授权码，以 pt- 开头。"}
// @feedwright-labels:zh-CN {"Base ID":"多维表格 ID","What follows /base/ in the table's address.":"表格网址中 /base/ 后面的部分。"}
// @feedwright-labels:zh-CN {"Table ID":"数据表 ID","What follows table= in the address; it begins with tbl.":"网址中 table= 后面的部分，以 tbl 开头。"}
// @feedwright-labels:zh-CN {"Address":"网址","The table's address, or the API's. Lark needs it; without it, the rows go to Feishu.":"表格或接口的网址。使用 Lark 时必须填写；留空则写入飞书。"}
// @feedwright-labels:zh-CN {"Save a search to Bitable":"把搜索结果存入多维表格","Appends one row to the preset's table for each product on the first page of results. Running it again appends them again.":"把第一页搜索结果追加到常用配置指定的表格，每件商品一行。再次运行会重复追加。"}
// @feedwright-labels:zh-CN {"Keyword":"关键词","What to search for, such as lamp or 台灯.":"要搜索的内容，例如“台灯”或“lamp”。"}
// ==/UserScript==

const TOO_MANY_REQUESTS = 1254290;
const WRITE_CONFLICT = 1254291;

SellerFeeds.onTask(async ({ input, variables }) => {
  const table = tableOf(variables);

  const results = document.querySelector('#results');
  if (!results) throw new Error(document.querySelector('[role=alert]')?.textContent ?? 'The page has no list of results.');
  const records = Array.from(results.querySelectorAll('.card'), toRecord);
  if (records.length === 0) return { message: `Nothing matches "${input.keyword}"`, data: { recordIds: [] } };

  const token = variables.baseToken || (await tenantToken(table.api, variables));
  // One request for all rows: a failure cannot leave half of them.
  /** @type {{data: {records: {record_id: string}[]}}} */
  const { data } = await write(`${table.api}/${table.path}/records/batch_create`, { records }, token);

  return {
    message: `Added ${data.records.length} of ${results.getAttribute('data-total')} products for "${input.keyword}"`,
    data: { recordIds: data.records.map((record) => record.record_id) },
    links: table.link ? [{ title: 'Open the table', url: table.link }] : [],
  };
});

/**
 * Reads a preset of either template. A template is only a form, so nothing has checked the preset yet.
 * @param {Record<string, string>} preset
 */
function tableOf(preset) {
  const personal = Boolean(preset.baseToken) || (!preset.appId && Boolean(preset.appToken));
  const needed = personal ? ['baseToken', 'appToken', 'tableId'] : ['appId', 'appSecret', 'tableUrl'];
  const missing = needed.filter((name) => !preset[name]);
  if (missing.length > 0) throw new Error(`The preset lacks ${missing.join(', ')}. Fill in one of the Feishu Bitable templates.`);

  const address = (personal ? preset.baseUrl : preset.tableUrl)?.trim() || 'https://base-api.feishu.cn';
  // The address only chooses between the two services, so a mistake in it cannot send the token elsewhere.
  const [, domain] = address.match(/^(?:https:\/\/)?(?:[\w-]+\.)*(feishu\.cn|larksuite\.com)(?:\/|$)/i) ?? [];
  if (!domain) throw new Error(`${personal ? 'baseUrl' : 'tableUrl'} must be an https address under feishu.cn or larksuite.com.`);

  const [, base, table] = personal ? ['', preset.appToken, preset.tableId] : (address.match(/\/base\/(\w+)\?(?:.*&)?table=(\w+)/) ?? []);
  if (!table) throw new Error('tableUrl must look like https://NAME.feishu.cn/base/...?table=...; a /wiki/ address will not do.');
  return {
    api: `https://${personal ? 'base-api' : 'open'}.${domain}/open-apis`,
    path: `bitable/v1/apps/${encodeURIComponent(base.trim())}/tables/${encodeURIComponent(table.trim())}`,
    link: /^https:.*\/(base|wiki)\//.test(address) ? address : undefined,
  };
}

/**
 * @param {string} api
 * @param {Record<string, string>} preset
 */
async function tenantToken(api, preset) {
  const answer = await feishu(`${api}/auth/v3/tenant_access_token/internal`, { app_id: preset.appId, app_secret: preset.appSecret });
  return answer.tenant_access_token;
}

/**
 * A table takes one write at a time and refuses the others. Only that refusal is tried again,
 * because after any other failure the rows may be there already.
 * @param {string} url
 * @param {object} body
 * @param {string} token
 */
async function write(url, body, token) {
  for (const wait of [250, 500, 1000, 2000]) {
    try {
      return await feishu(url, body, token);
    } catch (error) {
      if (/** @type {{feishuCode?: number}} */ (error).feishuCode !== WRITE_CONFLICT) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, wait * (1 + Math.random() / 2)));
  }
  return feishu(url, body, token);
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
 * @param {string} url
 * @param {object} body
 * @param {string} [token]
 */
async function feishu(url, body, token) {
  const reply = await SellerFeeds.fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json; charset=utf-8', ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  });
  const answer = await reply.json().catch(() => {
    throw new Error(`Feishu answered HTTP ${reply.status} without JSON. Look at the table before running this again.`);
  });
  // Feishu reports most errors inside HTTP 200: only code 0 is a success.
  if (answer.code === 0) return answer;
  const busy = answer.code === TOO_MANY_REQUESTS || answer.code === WRITE_CONFLICT || reply.status === 429;
  throw Object.assign(new Error(`Feishu refused: ${answer.msg} (code ${answer.code})`), {
    code: busy ? 'rate_limited' : undefined,
    feishuCode: answer.code,
  });
}
