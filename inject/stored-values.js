/* exported decodeStored, describeLoosely, encodeStored, isPlainJSON */
/* global fromBase64, toBase64 */

// IndexedDB holds more than JSON can. Such a value is written as Playwright's storageState writes it.
// Blobs and keys, which that form lacks, have tags of our own.

/** @type {Record<string, any>} */
const typedArrays = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};
/** @type {Record<string, unknown>} */
const namedValues = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

/**
 * @param {any} value
 * @returns {boolean}
 */
function isPlainJSON(value, seen = new Set()) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object' || value === null) return value === null || typeof value === 'string' || typeof value === 'boolean';
  if (seen.has(value) || !(Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)) return false;
  seen.add(value);
  return (Array.isArray(value) ? [...value] : Object.values(value)).every((part) => isPlainJSON(part, seen));
}

/**
 * @param {any} value
 * @param {Map<object, number>} ids
 * @param {(value: any) => unknown} [standIn] Gives what to write for a value that cannot be copied. Without it, that throws.
 * @returns {Promise<any>}
 */
async function encodeStored(value, ids = new Map(), standIn = undefined) {
  const name = Object.keys(namedValues).find((key) => Object.is(namedValues[key], value));
  if (name) return { v: name };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value === 'function' || typeof value === 'symbol') return { v: 'undefined' };
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (value instanceof Blob) return { blob: { b: toBase64(new Uint8Array(await value.arrayBuffer())), type: value.type, name: Reflect.get(value, 'name') } };
  const kind = Object.keys(typedArrays).find((key) => value instanceof typedArrays[key]);
  if (kind) return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
  const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (type === 'CryptoKey' && value.extractable) {
    return { cryptoKey: { jwk: await crypto.subtle.exportKey('jwk', value), algorithm: await encodeStored(value.algorithm), usages: value.usages } };
  }
  if (ids.has(value)) return { ref: ids.get(value) };
  /** @type {Record<string, () => any[]>} */
  const containers = { Array: () => ['a', ...value], Object: () => ['o', ...Object.entries(value).flat()], Map: () => ['m', ...[...value].flat()], Set: () => ['s', ...value] };
  if (!containers[type] && !standIn) throw new TypeError(type);
  if (!containers[type]) return encodeStored(standIn?.(value), ids, standIn);
  ids.set(value, ids.size + 1);
  const parts = containers[type]();
  for (let i = 1; i < parts.length; i++) parts[i] = await encodeStored(parts[i], ids, standIn);
  return parts;
}

/**
 * Stands in for a page's objects in the result of evaluate, as Playwright does.
 * @param {any} value
 */
function describeLoosely(value) {
  if (value instanceof Window) return 'ref: <Window>';
  if (value instanceof Node) return value instanceof Document ? 'ref: <Document>' : 'ref: <Node>';
  return value.toJSON?.() ?? { ...value };
}

/**
 * @param {any} encoded
 * @param {unknown[]} containers Those decoded so far, to which a later part may refer.
 * @returns {Promise<any>}
 */
async function decodeStored(encoded, containers = []) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if (Array.isArray(encoded)) return decodeContainer(encoded[0], encoded.slice(1), containers);
  // Older versions of Playwright write arrays and objects in these two ways.
  if ('a' in encoded) return decodeContainer('a', encoded.a, containers);
  if ('o' in encoded) return decodeContainer('o', encoded.o.flatMap((/** @type {any} */ { k, v }) => [k, v]), containers);
  const { v, bi, d, r, e, ab, ta, blob, cryptoKey, ref } = encoded;
  if (v) return namedValues[v];
  if (bi) return BigInt(bi);
  if (d !== undefined) return new Date(d ?? NaN);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
  if (ab) return fromBase64(ab.b).buffer;
  if (ta) return new typedArrays[ta.k](fromBase64(ta.b).buffer);
  if (blob) return blob.name === undefined ? new Blob([fromBase64(blob.b)], blob) : new File([fromBase64(blob.b)], blob.name, blob);
  if (cryptoKey) return crypto.subtle.importKey('jwk', cryptoKey.jwk, await decodeStored(cryptoKey.algorithm), true, cryptoKey.usages);
  return containers[ref - 1];
}

/**
 * @param {string} tag
 * @param {any[]} parts
 * @param {unknown[]} containers
 */
async function decodeContainer(tag, parts, containers) {
  /** @type {any} */
  const container = { a: [], o: {}, m: new Map(), s: new Set() }[tag];
  containers.push(container);
  for (let i = 0; i < parts.length; i++) {
    const part = await decodeStored(parts[i], containers);
    if (tag === 'a') container.push(part);
    else if (tag === 's') container.add(part);
    else if (tag === 'm') container.set(part, await decodeStored(parts[++i], containers));
    else Object.defineProperty(container, part, { value: await decodeStored(parts[++i], containers), enumerable: true, writable: true, configurable: true });
  }
  return container;
}
