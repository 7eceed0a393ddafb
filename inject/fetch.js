/* exported absolute, openFetch */
/* global fromBase64, parse, parseKeepingDigits, stringify, typeName */

/**
 * @typedef {object} ReplyHead
 * @property {string} [error]
 * @property {number} status
 * @property {string} statusText
 * @property {string} url
 * @property {boolean} redirected
 * @property {[string, string][]} headers
 * @property {string} charset
 */

/**
 * The page's half of SellerFeeds.fetch. The runner checks and sends each request.
 * @param {Send} send
 * @param {ReturnType<typeof openWork>} work
 * @param {number} limit The largest body, in bytes.
 */
function openFetch(send, work, limit) {
  /** @type {Map<number, {parts: Uint8Array[], settle: (head: ReplyHead) => void}>} */
  const waiting = new Map();
  let lastId = 0, warned = false;

  /** @param {string} text */
  function warnOnce(text) {
    if (!warned) send('warning', text);
    warned = true;
  }

  /**
   * @param {string | URL} url
   * @param {{method?: string, headers?: HeadersInit, body?: unknown} | null} [options]
   * @param {AbortSignal} [signal]
   */
  async function request(url, options, signal) {
    const { method, headers, body } = options ?? {};
    if (body !== undefined && body !== null && typeof body !== 'string') {
      throw new TypeError(`SellerFeeds.fetch: body must be a string, not ${typeName(body)}. Use JSON.stringify(body), or String(body) for URLSearchParams`);
    }
    if (body && body.length > limit) throw new RangeError(`SellerFeeds.fetch: the body is larger than the limit of ${limit >> 20} MiB`);
    const id = ++lastId;
    const message = stringify({ id, url: absolute(url), method: String(method ?? 'GET'), headers: pairs(headers), body });
    /** @type {Uint8Array[]} */
    const parts = [];
    /** @type {ReplyHead} */
    const head = await work.track('busy', 'SellerFeeds.fetch', () => new Promise((settle) => {
      waiting.set(id, { parts, settle });
      send('fetch', message);
      signal?.addEventListener('abort', () => send('abort', String(id)));
    }));
    if (head.error) throw new TypeError(`SellerFeeds.fetch: ${head.error}`);
    return reply(head, parts, warnOnce);
  }

  /**
   * @param {number} id
   * @param {string} part Of the body, in base64.
   * @param {string} head A ReplyHead in JSON, with the last part.
   */
  function receive(id, part, head) {
    const waiter = waiting.get(id);
    waiter?.parts.push(fromBase64(part));
    if (!head) return;
    waiting.delete(id);
    waiter?.settle(parse(head));
  }

  /** @type {(url: Parameters<typeof request>[0], options?: Parameters<typeof request>[1]) => ReturnType<typeof request>} */
  const fetch = (url, options) => request(url, options);

  return { fetch, request, receive };
}

/**
 * Resolves url against the page. The sandbox has no page, and leaves it for the runner to refuse.
 * @param {string | URL} url
 */
function absolute(url) {
  try {
    return new URL(url, location.protocol === 'about:' ? undefined : document.baseURI).href;
  } catch {
    return String(url);
  }
}

/**
 * @param {HeadersInit | undefined | null} headers
 * @returns {string[][]}
 */
function pairs(headers) {
  if (typeof (headers ?? {}) !== 'object') throw new TypeError('SellerFeeds.fetch: headers must be a plain object, such as {Accept: "text/html"}');
  const entries = headers instanceof Headers || Array.isArray(headers) ? [...headers] : Object.entries(headers ?? {});
  return entries.map(([name, value]) => [String(name), String(value)]);
}

/**
 * @param {ReplyHead} head
 * @param {Uint8Array[]} parts The body.
 * @param {(text: string) => void} warn
 */
function reply({ status, statusText, url, redirected, headers, charset }, parts, warn) {
  async function arrayBuffer() {
    const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
    let at = 0;
    for (const part of parts) {
      bytes.set(part, at);
      at += part.length;
    }
    return bytes.buffer;
  }

  async function text() {
    const decoded = new TextDecoder(charset).decode(await arrayBuffer());
    if (decoded.includes('\uFFFD')) {
      warn(`the reply from ${new URL(url).host} was read as ${charset}, and some characters are lost. If the site uses another encoding, decode it yourself: new TextDecoder('gbk').decode(await reply.arrayBuffer())`);
    }
    return decoded;
  }

  async function json() {
    const body = await text();
    try {
      return parseKeepingDigits(body);
    } catch (cause) {
      throw new SyntaxError(`the reply from ${new URL(url).host} (HTTP ${status}) is not JSON: it begins ${stringify(body.slice(0, 80))}`, { cause });
    }
  }

  return { ok: status >= 200 && status < 300, status, statusText, url, redirected, headers: new Headers(headers), arrayBuffer, text, json };
}
