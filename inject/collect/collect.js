/* exported collect, newRows, spinners, unseenRows, view */
/* global COLUMNS, LIST, SellerFeeds, all, failure, isShown, readRows, sleep, textOf, totalIn */

const PATIENCE_MS = 15000;
const PAGE_LIMIT = 500;

// The document that shows the current page, and the rows that have been taken.
/** @type {{page: () => any, seen: Set<string>}} */
const view = { page: () => document, seen: new Set() };

const spinners = () => all('[aria-busy=true], [class*=loading], [class*=spinn], [class*=processing]', view.page()).filter(isShown);

/** @type {() => Row[]} */
function unseenRows() {
  /** @type {(link: any) => string} */
  const targetOf = (link) => link.pathname + (link.search?.match(/id=[^&]*/gi) ?? ''); // the rest may name the page that it is on
  return readRows(LIST, COLUMNS, view.page())
    .map((row) => ({ ...row, identity: [textOf(row.element), ...all('a[href]', row.element).map(targetOf)].join(' ') }))
    .filter((row) => !view.seen.has(row.identity) && row.values.some(Boolean));
}

// Does the action, and waits until new rows have come and stand still. It returns none if the time runs out.
/** @type {(action: () => unknown, patience?: number) => Promise<Row[]>} */
async function newRows(action, patience = PATIENCE_MS) {
  const idle = new Set(spinners()), start = Date.now();
  let last = '', changed = start;
  await action();
  for (; Date.now() - start < patience || (last && Date.now() - start < PATIENCE_MS); await sleep(100)) {
    const rows = unseenRows(), now = rows.map((row) => row.identity).join('\n');
    const loading = spinners().some((spinner) => !idle.has(spinner)) && Date.now() - start < PATIENCE_MS - 2000;
    if (now !== last || loading) [last, changed] = [now, Date.now()];
    if (now && Date.now() - changed >= (rows.length < LIST.pageSize ? 1000 : 200)) return rows;
  }
  return [];
}

/** @type {(rows: Reading[]) => void} */
function requireColumns(rows) {
  const gone = COLUMNS.find((column, i) => !column.optional && rows.every((row) => row.values[i] === null));
  if (gone && rows.length > 0) throw new Error(`The column "${gone.name}" is gone.`);
}

// turn gives the next page's rows, or null after the last page.
/** @type {(input: {maxPages?: number}, turn: Turn) => Promise<object>} */
async function collect({ maxPages }, turn) {
  let rows = await newRows(() => {});
  requireColumns(rows.length > 0 ? rows : readRows(LIST, COLUMNS, view.page()));
  if (rows.length === 0) throw failure(`The list is empty or gone: nothing matches ${LIST.rows}`, view.page());

  const total = LIST.total ? totalIn(all(LIST.total, view.page()).map(textOf).join(' ')) : NaN;
  const records = [];
  for (let page = 1; ; page++) {
    for (const { identity, values } of rows) {
      view.seen.add(identity);
      records.push(Object.fromEntries(COLUMNS.map((column, i) => [column.name, values[i]])));
    }
    SellerFeeds.emit('task-progress', { current: records.length, total: total || 0 });
    if (page === maxPages) return { message: `${records.length} records. Stopped at page ${page}, as maxPages asks.`, data: { records } };
    if (page > (maxPages ?? PAGE_LIMIT)) throw new Error(`The list has more than ${PAGE_LIMIT} pages. Set maxPages.`);

    // Some pagers stay enabled on the last page.
    const isShort = LIST.next && !LIST.virtual && readRows(LIST, COLUMNS, view.page()).length < LIST.pageSize;
    const next = await turn(page, rows, total);
    if (next === null || (next.length === 0 && (total ? records.length >= total : isShort))) break;
    if (next.length === 0) throw failure(`The paging stalled: no new rows came after page ${page}.`, view.page());
    if (LIST.headings || next.length >= LIST.pageSize) requireColumns(next); // a few cards may all lack a value
    rows = next;
  }
  if (records.length < total) throw new Error(`The page counts ${total} records, but only ${records.length} were found.`);
  return { message: `${records.length} records`, data: { records } };
}
