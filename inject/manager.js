/* exported openManager */
/* global managerRequest, parse, stringify, toText, typeName */

/**
 * @typedef {object} ManagerSetup See Manager in messages.go.
 * @property {string[]} grants
 * @property {[string, string][] | null} values
 * @property {Record<string, unknown>} info
 */

/**
 * The functions of userscript managers. Returns GM, and then each granted GM_ function in the order of the grants.
 * @param {Setup & {manager: ManagerSetup}} setup
 * @param {object} info GM_info.
 * @param {{send: Send, fail: (error: unknown) => void, log: (message: unknown) => void, work: ReturnType<typeof openWork>, network: ReturnType<typeof openFetch>}} shim
 * @returns {unknown[]}
 */
function openManager({ manager, sandbox }, info, shim) {
  /** Each value is JSON, so that the script gets a copy. */
  const values = new Map(manager.values);

  /**
   * @param {unknown} key
   * @param {unknown} [fallback]
   */
  function getValue(key, fallback) {
    const json = values.get(String(key));
    return json === undefined ? fallback : parse(json);
  }

  /**
   * @param {unknown} key
   * @param {unknown} value
   */
  function setValue(key, value) {
    if (value === undefined) return deleteValue(key);
    const json = stringify(value, (_, item) => {
      if (['Map', 'Set', 'Promise'].includes(typeName(item))) throw new TypeError(`GM_setValue: JSON cannot hold a ${typeName(item)}. Store text, numbers, arrays and plain objects`);
      return item;
    });
    if (json === undefined) throw new TypeError(`GM_setValue: JSON cannot hold a ${typeof value}. Store text, numbers, arrays and plain objects`);
    values.set(String(key), json);
    shim.send('value', stringify({ key: String(key), json }));
  }

  /** @param {unknown} key */
  function deleteValue(key) {
    values.delete(String(key));
    shim.send('value', stringify({ key: String(key) }));
  }

  /** @param {unknown} css */
  function addStyle(css) {
    const style = Object.assign(document.createElement('style'), { textContent: String(css) });
    const parent = document.head ?? document.documentElement;
    if (parent) parent.append(style);
    else addEventListener('DOMContentLoaded', () => document.documentElement.append(style), { once: true });
    if (sandbox) shim.send('style', String(css));
    return style;
  }

  /** @param {any} details */
  function xmlhttpRequest(details) {
    const { outcome, abort } = managerRequest(details, shim);
    outcome.catch((error) => error.heard || shim.fail(error));
    return { abort };
  }

  /** @param {any} details */
  function xmlHttpRequest(details) {
    const { outcome, abort } = managerRequest(details, shim);
    const promise = outcome.then((response) => response);
    outcome.catch((error) => error.heard && promise.catch(() => {}));
    return Object.assign(promise, { abort });
  }

  /** @type {Record<string, (...args: any[]) => unknown>} */
  const functions = {
    getValue, setValue, deleteValue, addStyle, xmlhttpRequest,
    listValues: () => [...values.keys()],
    log: (...parts) => shim.log(parts.map(toText).join(' ')),
  };
  /** @type {Record<string, unknown>} */
  const GM = { info };
  const granted = manager.grants.map((grant) => grant.slice('GM_'.length));
  for (const name of granted) {
    if (name === 'xmlhttpRequest') Object.assign(GM, { xmlHttpRequest, xmlhttpRequest: xmlHttpRequest });
    else if (name.includes('Value')) GM[name] = async (/** @type {unknown[]} */ ...args) => functions[name](...args);
    else GM[name] = functions[name];
  }
  return [GM, ...granted.map((name) => functions[name])];
}
