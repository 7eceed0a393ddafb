/* exported describeError, encodeResult, loggable, parse, parseKeepingDigits, toText */

// Taken before the script can replace them. The runner binds JSON to a copy from before the page could.
const { parse, stringify: nativeStringify } = JSON;

/** @param {unknown} value */
const isLongNumber = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);

/**
 * JSON.parse, but a whole number that a JavaScript number would round becomes a string of its digits.
 * @param {string} text
 */
function parseKeepingDigits(text) {
  if (!/[:,[\s]-?\d{16}|^-?\d{16}/.test(text)) return parse(text); // a reviver is several times slower
  return parse(text, (_, value, /** @type {{source?: string} | undefined} */ context = undefined) =>
    (isLongNumber(value) && /^(-?\d+)(\.0+)?$/.exec(context?.source ?? '')?.[1]) || value);
}

/**
 * JSON.stringify, deaf to the toJSON that some old libraries put on every array or object.
 * @param {unknown} value
 * @param {(this: unknown, key: string, item: any) => unknown} [replace]
 * @returns {string}
 */
function stringify(value, replace) {
  const polluted = 'toJSON' in Array.prototype;
  if (!polluted) return nativeStringify(value, replace);
  return nativeStringify(value, function (key, converted) {
    const own = this[key];
    const item = Array.isArray(own) || own?.toJSON === Reflect.get({}, 'toJSON') ? own : converted;
    return replace ? replace.call(this, key, item) : item;
  });
}

/**
 * @param {unknown} value
 * @returns {string} The built-in type: "Object", "Map", "HTMLDivElement".
 */
function typeName(value) {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/**
 * JSON for a diagnostic: it never throws, and shows what JSON would drop.
 * @param {unknown} value
 * @returns {string}
 */
function loggable(value) {
  /** @type {unknown[]} */
  const ancestors = [];
  try {
    return stringify(value, function (_, item) {
      ancestors.length = ancestors.indexOf(this) + 1;
      if (typeof item === 'bigint' || typeof item === 'symbol' || item instanceof RegExp) return String(item);
      if (typeof item !== 'object' || item === null) return item;
      if (ancestors.includes(item)) return '[circular]';
      if (item instanceof Node) return `[${item.nodeName.toLowerCase()}]`;
      if (item instanceof Error) return `${item.name}: ${item.message}`;
      const shown = item instanceof Map || item instanceof Set ? [...item] : item;
      ancestors.push(item, shown);
      return shown;
    }) ?? 'null';
  } catch {
    return stringify(`[${typeName(value)}]`);
  }
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function toText(value) {
  if (typeof value !== 'object' || value === null) return String(value);
  const json = loggable(value);
  return json.startsWith('"') ? parse(json) : json;
}

/**
 * @param {any} thrown Anything can be thrown, and reading it can throw again.
 * @returns {string} A Failure, in JSON.
 */
function describeError(thrown) {
  const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value.slice(0, 1 << 16) : '');
  try {
    return stringify({ message: text(thrown?.message) || text(toText(thrown)), stack: text(thrown?.stack), code: text(thrown?.code) });
  } catch {
    return stringify({ message: 'the script threw a value that cannot be read' });
  }
}

/**
 * @param {unknown} value
 * @returns {string} What value is, if JSON would turn it into null, {} or nothing; else "".
 */
function lostInJSON(value) {
  if (typeof value === 'number') return Number.isFinite(value) ? '' : String(value);
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return '';
  const type = typeName(value);
  if (type === 'Promise') return 'a Promise (is an await missing?)';
  return type !== 'Object' && (value instanceof Node || value instanceof Error || Object.keys(value).length === 0) ? `an object of type ${type}` : '';
}

/**
 * @param {unknown} value What the handler returned.
 * @param {number} limit In bytes.
 * @returns {{json: string, warnings: string[]}}
 * @throws If JSON cannot hold value.
 */
function encodeResult(value, limit) {
  /** @type {Map<string, string>} */
  const losses = new Map();
  let root = true;
  const json = stringify(value, (key, item) => {
    const lost = lostInJSON(item);
    if (lost && root) throw new TypeError(`it is ${lost}`);
    if (lost && !losses.has(lost)) losses.set(lost, `the result's ${stringify(key)} is ${lost}, which JSON cannot hold: return text, numbers, arrays and plain objects`);
    if (isLongNumber(item) && !losses.has('digits')) {
      losses.set('digits', `the result's ${stringify(key)} is the number ${item}, which is too long to be exact: keep such an id as a string`);
    }
    root = false;
    return item;
  }) ?? '';
  if (json.length > limit) throw new RangeError(`it is larger than the limit of ${limit >> 20} MiB`);
  return { json, warnings: [...losses.values()] };
}
