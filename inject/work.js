/* exported openWork */
/* global describeError, stringify */

/**
 * A "read" may be dropped when the task ends, and a "write" may not. The runner judges the
 * requests of SellerFeeds.fetch itself, so those only keep the script "busy".
 * @typedef {'read' | 'write' | 'busy'} WorkKind
 */

/**
 * Keeps count of what the script has begun, and of the rejections that it has not handled.
 * @param {Send} send
 * @param {() => void} flushLog
 */
function openWork(send, flushLog) {
  // Long enough for one step of a chain to begin the next, through a short call that is not counted.
  const quietMs = 50;
  const later = setTimeout;
  const sleep = (/** @type {number} */ ms) => new Promise((done) => later(done, ms));
  /** @type {Record<WorkKind, Set<{name: string}>>} */
  const open = { read: new Set(), write: new Set(), busy: new Set() };
  /** @type {Map<Promise<unknown>, unknown>} */
  const rejections = new Map();
  let reporting = false, changes = 0;

  const isIdle = () => open.read.size + open.write.size + open.busy.size === 0;

  /** @param {boolean} done See Work in messages.go. */
  function report(done) {
    const summary = (/** @type {WorkKind} */ kind) => stringify({ count: open[kind].size, first: open[kind].values().next().value?.name });
    const rejection = rejections.size > 0 ? describeError(rejections.values().next().value) : 'null';
    flushLog();
    send('work', `{"done":${done},"reads":${summary('read')},"writes":${summary('write')},"rejection":${rejection}}`);
  }

  /** @param {number} ms */
  async function reportIfQuiet(ms) {
    const seen = ++changes;
    await sleep(ms);
    await sleep(0); // the browser announces a rejection in a task of its own
    if (seen === changes && isIdle()) report(true);
  }

  function changed() {
    if (!reporting) return;
    report(false);
    if (isIdle()) reportIfQuiet(quietMs);
  }

  /**
   * @param {WorkKind} kind
   * @param {string} name
   * @returns {() => void} To be called when the work has ended.
   */
  function begin(kind, name) {
    const item = { name: name.slice(0, 500) };
    open[kind].add(item);
    changed();
    return () => open[kind].delete(item) && changed();
  }

  /**
   * Returns a promise of its own, so that a rejection still counts as unhandled.
   * @template T
   * @param {WorkKind} kind
   * @param {string} name
   * @param {() => Promise<T>} work
   */
  async function track(kind, name, work) {
    const end = begin(kind, name);
    try {
      return await work();
    } finally {
      end();
    }
  }

  /** Tells the runner of every change from now on. */
  function startReporting() {
    reporting = true;
    if (isIdle()) reportIfQuiet(0);
    else report(false);
  }

  return { begin, track, startReporting, rejections };
}
