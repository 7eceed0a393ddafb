/* exported mayHaveEnded */
/* global spinners */

// When no more rows come, the list has ended, unless a request has failed or the page is still loading.
/** @type {(load: () => Promise<Row[] | null>, looksEnded: () => boolean) => Promise<Row[] | null>} */
async function mayHaveEnded(load, looksEnded) {
  /** @type {any[]} */
  const requests = [];
  const idle = new Set(spinners()), observer = new PerformanceObserver((list) => requests.push(...list.getEntries()));
  observer.observe({ type: 'resource' });
  const rows = await load();
  observer.disconnect();
  if (rows === null || rows.length > 0) return rows;
  const failed = requests.find(({ initiatorType, name, responseStatus: status }) =>
    /^(fetch|xml)/.test(initiatorType) && (status === 0 ? name.startsWith(location.origin) : status >= 400 && status !== 404));
  if (failed) throw new Error(`The paging stalled: ${failed.name.split('?')[0]} answered ${failed.responseStatus || 'nothing'}.`);
  return looksEnded() && spinners().every((spinner) => idle.has(spinner)) ? null : [];
}
