/* exported managerRequest */
/* global parseKeepingDigits */

/**
 * Carries out GM_xmlhttpRequest with SellerFeeds.fetch. An error of the outcome is marked as heard if the script has learned of it.
 * @param {any} details
 * @param {{work: ReturnType<typeof openWork>, network: ReturnType<typeof openFetch>}} shim
 */
function managerRequest(details, { work, network }) {
  if (!details?.url) throw new TypeError('GM_xmlhttpRequest needs a url');
  const stopper = new AbortController();
  const response = {
    readyState: 1, status: 0, statusText: '', responseHeaders: '', finalUrl: String(details.url), context: details.context,
    /** @type {unknown} */
    response: null,
    responseText: '',
  };
  const tell = (/** @type {string} */ event, extra = {}) => details[`on${event}`]?.({ ...response, ...extra });

  async function receive() {
    if (details.anonymous) throw new TypeError('GM_xmlhttpRequest: anonymous is not provided, since a request always has the cookies of its site');
    const headers = new Map(Object.entries(details.headers ?? {}));
    const setDefault = (/** @type {string} */ name, /** @type {string} */ value) =>
      [...headers.keys()].some((given) => given.toLowerCase() === name) || headers.set(name, value);
    let body = details.data;
    if (body instanceof URLSearchParams) {
      body = String(body);
      setDefault('content-type', 'application/x-www-form-urlencoded;charset=UTF-8');
    }
    if (details.user) setDefault('authorization', `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`${details.user}:${details.password ?? ''}`)))}`);
    const method = String(details.method || 'GET').toUpperCase();
    const reply = await network.request(details.url, { method, headers: [...headers], body: method === 'GET' || method === 'HEAD' ? null : body }, stopper.signal);
    const content = await readAs(reply, details.responseType, details.overrideMimeType);
    stopper.signal.throwIfAborted();
    Object.assign(response, content, {
      status: reply.status, statusText: reply.statusText, finalUrl: reply.url,
      responseHeaders: [...reply.headers].map(([name, value]) => `${name}: ${value}\r\n`).join(''),
    });
  }

  async function run() {
    const timer = details.timeout > 0 ? setTimeout(() => stopper.abort('timeout'), details.timeout) : undefined;
    tell('loadstart');
    const failure = await receive().then(() => undefined, (/** @type {Error} */ error) => error);
    clearTimeout(timer);
    response.readyState = 4;
    tell('readystatechange');
    if (!failure) {
      tell('load');
      tell('loadend');
      return response;
    }
    const event = stopper.signal.reason ?? 'error';
    const error = event === 'error' ? failure : new Error(`GM_xmlhttpRequest: ${event}: ${response.finalUrl}`);
    tell(event, { error: error.message });
    tell('loadend');
    throw Object.assign(error, { heard: event === 'abort' || Boolean(details[`on${event}`] ?? details.onloadend ?? details.onreadystatechange) });
  }

  return { outcome: work.track('busy', 'GM_xmlhttpRequest', run), abort: () => stopper.abort('abort') };
}

/**
 * @param {Awaited<ReturnType<ReturnType<typeof openFetch>['request']>>} reply
 * @param {string | undefined} responseType
 * @param {string | undefined} mimeType In place of the reply's own.
 */
async function readAs(reply, responseType, mimeType) {
  const type = mimeType ?? reply.headers.get('content-type') ?? '';
  if (responseType === 'arraybuffer') return { response: await reply.arrayBuffer() };
  if (responseType === 'blob') return { response: new Blob([await reply.arrayBuffer()], { type }) };
  const charset = /charset="?([\w-]+)/i.exec(mimeType ?? '')?.[1];
  const responseText = charset ? new TextDecoder(charset).decode(await reply.arrayBuffer()) : await reply.text();
  if (responseType === 'document') {
    const parsed = new DOMParser().parseFromString(responseText, /[/+]xml/.test(type) ? 'text/xml' : 'text/html');
    return { responseText, response: parsed, responseXML: parsed };
  }
  if (responseType !== 'json') return { responseText, response: responseText };
  try {
    return { responseText, response: parseKeepingDigits(responseText) };
  } catch {
    return { responseText, response: null }; // as XMLHttpRequest does
  }
}
