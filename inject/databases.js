/* exported readDatabases, writeDatabases */
/* global decodeStored, encodeStored, isPlainJSON */

/**
 * These have the form of Playwright's storageState.
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed
 * @typedef {Keyed & {name: string, multiEntry: boolean, unique: boolean}} StoredIndex
 * @typedef {Keyed & {name: string, autoIncrement: boolean, indexes: StoredIndex[], records: Record<string, any>[]}} StoredStore
 * @typedef {{name: string, version: number, stores: StoredStore[]}} StoredDatabase
 */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });
}

/** @param {string | string[] | null} path */
const keyed = (path) => (Array.isArray(path) ? { keyPathArray: [...path] } : { keyPath: path ?? undefined });

/**
 * Copies the origin's databases while they fit in limit bytes.
 * @param {string} origin
 * @param {number} limit
 * @returns {Promise<string>} A DatabaseCopy (see messages.go) in JSON.
 */
async function readDatabases(origin, limit) {
  if (location.origin !== origin) throw new Error('the tab shows another origin');
  /** @type {{database: string, type?: string}[]} */
  const lost = [];
  /** @type {{name: string, json: string, size: number}[]} */
  const copies = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.transaction?.abort(); // it has been deleted meanwhile
    const database = await resultOf(request).catch(() => undefined);
    if (!database) continue;
    /** @type {Set<string>} */
    const lostTypes = new Set();
    const copy = await readDatabase(database, limit, lostTypes).finally(() => database.close());
    const json = JSON.stringify(copy) ?? '';
    copies.push({ name, json, size: copy ? new Blob([json]).size : Infinity });
    for (const type of lostTypes) lost.push({ database: name, type });
  }
  // A login is small, and what is large is a cache.
  const kept = [];
  for (const { name, json, size } of copies.sort((a, b) => a.size - b.size)) {
    if ((limit -= size) >= 0) kept.push(`${JSON.stringify(name)}:${json}`);
    else lost.push({ database: name });
  }
  return `{"databases":{${kept.join()}},"lost":${JSON.stringify(lost)}}`;
}

/**
 * @param {IDBDatabase} database
 * @param {number} limit
 * @param {Set<string>} lostTypes Gets the types of the values that cannot be copied.
 * @returns {Promise<StoredDatabase | undefined>} Nothing if it is larger than limit.
 */
async function readDatabase(database, limit, lostTypes) {
  const pageSize = 500;
  const stores = [];
  for (const name of database.objectStoreNames) {
    const open = () => database.transaction(name).objectStore(name);
    const store = open();
    const indexes = [...store.indexNames].map((index) => store.index(index)).map((index) => ({ name: index.name, ...keyed(index.keyPath), multiEntry: index.multiEntry, unique: index.unique }));
    const records = [];
    for (let range = null, more = true; more;) {
      const page = open();
      /** @type {[IDBValidKey[], unknown[]]} */
      const [keys, values] = await Promise.all([resultOf(page.getAllKeys(range, pageSize)), resultOf(page.getAll(range, pageSize))]);
      for (const [i, value] of values.entries()) {
        try {
          const record = { ...(store.keyPath === null && await field('key', keys[i])), ...await field('value', value) };
          if ((limit -= JSON.stringify(record).length) < 0) return undefined;
          records.push(record);
        } catch (error) {
          lostTypes.add(/** @type {Error} */ (error).message.slice(0, 100));
        }
      }
      more = keys.length === pageSize;
      range = more ? IDBKeyRange.lowerBound(keys.at(-1), true) : null;
    }
    stores.push({ name, ...keyed(store.keyPath), autoIncrement: store.autoIncrement, indexes, records });
  }
  return { name: database.name, version: database.version, stores };
}

/**
 * @param {string} name
 * @param {unknown} value
 */
async function field(name, value) {
  return isPlainJSON(value) ? { [name]: value } : { [`${name}Encoded`]: await encodeStored(value) };
}

/**
 * Gives databases their content. One that a page has open keeps its connections.
 * @param {string} json A list of StoredDatabase.
 * @returns {Promise<boolean>} False, with the work unfinished, if a database is there in another version.
 */
async function writeDatabases(json) {
  const versions = new Map((await indexedDB.databases()).map(({ name, version }) => [name, version]));
  for (const { name, version, stores } of /** @type {StoredDatabase[]} */ (JSON.parse(json))) {
    if (versions.has(name) && versions.get(name) !== version) return false;
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const store of stores) {
        const made = request.result.createObjectStore(store.name, { autoIncrement: store.autoIncrement, keyPath: store.keyPathArray ?? store.keyPath });
        for (const index of store.indexes ?? []) made.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      }
    };
    const database = await resultOf(request);
    const fits = stores.every((store) => database.objectStoreNames.contains(store.name));
    try {
      if (!fits) return false;
      for (const store of stores) await writeStore(database, store);
    } finally {
      database.close();
    }
  }
  return true;
}

/**
 * @param {IDBDatabase} database
 * @param {StoredStore} stored
 */
async function writeStore(database, { name, records = [] }) {
  const read = (/** @type {Record<string, any>} */ record, /** @type {string} */ part) => (part in record ? record[part] : decodeStored(record[`${part}Encoded`]));
  const pairs = await Promise.all(records.map(async (record) => [await read(record, 'value'), await read(record, 'key')]));
  const transaction = database.transaction(name, 'readwrite');
  const store = transaction.objectStore(name);
  store.clear();
  for (const [value, key] of pairs) store.put(value, store.keyPath === null ? key : undefined);
  await new Promise((done, fail) => {
    transaction.oncomplete = done;
    transaction.onabort = () => fail(transaction.error);
  });
}
