/* exported answerPointing, pathWithin */
/* global all, ancestorsOf, cellsOf, cursor, describeList, elementAt, everyElement, fieldsOf, findCandidates, findNextControls, findTables, headingsOf, isClickable, isShown, judgeControl, mark, nearestControl, placesOf, readCards, readTable, readValue, stableClasses, stepFor, stepFrom, textOf, uniqueNames, valueIn, valuesAt */

// Answers a person who points at a page in the live view. What they have chosen comes with each question, so it outlasts the document.

/**
 * See List in internal/app/authoring/list.go.
 * @typedef {{selector: string, headings?: string, columns: Column[], pager?: {next?: string, nextText?: string, numbered?: boolean}, total?: string}} ChosenList
 */

/**
 * @typedef {object} Question
 * @property {'offer' | 'show' | 'aim' | 'list' | 'column' | 'pager' | 'value'} ask
 * @property {string} [key] It moves the aim or, if it is Enter, stands for the place that is aimed at.
 * @property {ChosenList} [list]
 * @property {Value[]} [values]
 */

/** @typedef {{list?: ChosenList, values?: Value[], note?: string}} Choice */

const previewedRows = 5, markedRows = 100, maxPreviewLength = 200;

/** @type {(list: ChosenList, columns?: Column[]) => Reading[]} */
const rowsOf = ({ selector, headings, columns: own }, columns = own) => (headings ? readTable : readCards)({ rows: selector, headings }, columns, document);

/**
 * A table's column keeps its heading, so that it can be renamed.
 * @param {Candidate} candidate
 * @param {Element[]} elements
 * @returns {Promise<ChosenList>}
 */
async function chosenList(candidate, elements) {
  const list = /** @type {ChosenList} */ (await describeList(candidate, elements));
  return { ...list, columns: list.columns.map((column) => (list.headings ? { ...column, heading: column.heading ?? column.name } : column)) };
}

/** Looking for lists is slow, and may fetch the page, so it is done again only after a change. @type {{page?: string, list?: ChosenList}} */
let offered = {};

async function offerList() {
  const elements = everyElement(document), page = [location.href, elements.length, document.body?.textContent.length].join();
  if (page !== offered.page) {
    const [likeliest] = findCandidates(elements);
    offered = { page, list: likeliest && await chosenList(likeliest, elements) };
  }
  return offered.list;
}

/**
 * @param {Element} target
 * @returns {Candidate | undefined} The most siblings alike that the target is in, for a list that was not thought likely.
 */
function siblingsAround(target) {
  const groups = ancestorsOf(target).filter((around) => !around.matches('td, th, dt, dd')).map((around) => {
    const [kind = ''] = stableClasses(around);
    return [...around.parentNode?.children ?? []].filter((sibling) => sibling.localName === around.localName && (stableClasses(sibling)[0] ?? '') === kind && isShown(sibling) && textOf(sibling));
  });
  const [records] = groups.filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
  return records && { records, columns: fieldsOf(records.slice(0, markedRows)) };
}

/** @type {(target: Element) => Promise<Choice>} */
async function pointAtList(target) {
  const elements = everyElement(document), around = ancestorsOf(target);
  const hasTarget = (/** @type {Candidate} */ { records, locate }) => [...records, ...(locate ? all(locate().headings ?? '', document) : [])].some((record) => around.includes(record));
  const found = findCandidates(elements).find(hasTarget) ?? findTables(elements).findLast(hasTarget) ?? siblingsAround(target);
  if (!found || found.columns.length === 0) return { note: 'no-list' };
  return { list: await chosenList({ ...found, control: found.control ?? nearestControl(found, findNextControls(elements), []) }, elements) };
}

/**
 * @param {Element} outer
 * @param {Element} inner
 * @returns {string} The selector that leads from the one to the other.
 */
function pathWithin(outer, inner) {
  if (outer === inner) return '';
  const tag = CSS.escape(inner.localName), steps = [...stableClasses(inner).map((step) => tag + step), ...(inner.matches('a, img') ? [tag] : [])];
  const short = steps.find((step) => all(step, outer)[0] === inner && (step === tag || all(step, outer).length === 1));
  const around = ancestorsOf(inner), path = around.slice(0, around.indexOf(outer)).reverse().map((element) => `${element.parentElement ? ' > ' : ' >> '}${stepFor([element])}`).join('');
  return short ?? (path.startsWith(' >> ') ? path.trim() : `:scope${path}`);
}

/**
 * Adds the first thing at the target that is no column yet: its text, its picture, or the address of its link.
 * @type {(list: ChosenList, target: Element) => Choice}
 */
function pointAtColumn(list, target) {
  const around = ancestorsOf(target), records = rowsOf(list).map((row) => row.element), record = records.find((element) => around.includes(element));
  const cells = record && list.headings ? cellsOf(records)[records.indexOf(record)] : [], x = cells.findIndex((cell) => around.includes(cell));
  const parent = list.headings ? cells[x] : record;
  if (!parent) return { list, note: 'outside' };

  const heading = list.headings ? headingsOf(all(list.headings, document))[x] : undefined, link = around.slice(0, around.indexOf(parent) + 1).find((element) => element.matches('a[href]'));
  const known = list.headings ? [] : fieldsOf(records.slice(0, markedRows));
  /** @type {(element: Element, kind: string, attribute?: string) => Column} */
  const columnFor = (element, kind, attribute) => known.find((column) => Boolean(column.attribute) === Boolean(attribute) && all(column.selector ?? '', parent).includes(element)) ??
    { name: `${heading ?? ''} ${kind}`.trim() || 'text', heading, selector: pathWithin(parent, element), attribute };
  const isWholeCell = list.headings && textOf(target) === textOf(parent);
  const meant = [target.matches('img') ? columnFor(target, 'image', 'src') : columnFor(isWholeCell ? parent : target, ''), ...(link ? [columnFor(link, 'link', 'href')] : [])];
  const valuesOf = (/** @type {Column} */ column) => rowsOf(list, [column]).map((row) => row.values[0]), taken = list.columns.map((column) => valuesOf(column).join('\n'));
  const added = meant.find((column) => valuesOf(column).some(Boolean) && !taken.includes(valuesOf(column).join('\n')));
  if (!added) return { list, note: 'nothing-new' };
  return { list: { ...list, columns: uniqueNames([...list.columns, { ...added, optional: valuesOf(added).includes(null) }]) } };
}

/** @type {(list: ChosenList, target: Element) => Promise<Choice>} */
async function pointAtPager(list, target) {
  const elements = everyElement(document), records = rowsOf(list).map((row) => row.element), around = ancestorsOf(target).slice(0, 4);
  const element = around.find((near) => near.matches('a, button')) ?? around.find(isClickable), controls = findNextControls(elements).sort((a, b) => b.rank - a.rank);
  if (records.length === 0 || ancestorsOf(target).some((outer) => records.includes(outer))) return { list, note: 'no-pager' };
  // A page's number stands for its pager's control for the next page.
  const near = /^\d+$/.test(textOf(target)) ? around.flatMap((outer) => controls.filter((known) => outer.contains(known.element))) : [];
  const known = near.find(({ numbered }) => !numbered) ?? near[0] ?? controls.find((control) => around.includes(control.element) || element?.contains(control.element));
  const control = known ?? (element && { element, ...judgeControl(element) ?? { rank: 0, text: textOf(element) || undefined } });
  if (!control) return { list, note: 'no-pager' };
  const { pager, total } = await chosenList({ records, columns: list.columns, control, locate: () => ({ rows: list.selector, headings: list.headings }) }, elements);
  return { list: { ...list, pager, total } };
}

/** @type {(values: Value[], target: Element) => Choice} */
function pointAtValue(values, target) {
  const wayOf = (/** @type {Value} */ value) => [value.label, value.within, value.selector, value.attribute].join('\n');
  const added = valuesAt(target).find((value) => readValue(value, document) && !values.map(wayOf).includes(wayOf(value)));
  return added ? { values: uniqueNames([...values, added]) } : { values, note: 'nothing-new' };
}

/** @param {ChosenList} list */
function showList(list) {
  const rows = rowsOf(list).filter((row) => list.columns.length === 0 || row.values.some(Boolean)), records = rows.slice(0, markedRows).map((row) => row.element);
  const headings = list.headings ? headingsOf(all(list.headings, document)) : [], grid = list.headings ? cellsOf(records) : [];
  const { next, nextText, numbered } = list.pager ?? {}, wanted = numbered ? '2' : nextText ?? '';
  const control = next ? all(next, document).find((element) => isShown(element) && (textOf(element) || element.value || '').includes(wanted)) : undefined;
  mark('record', records);
  mark('pager', control ? [control] : []);
  mark('value', records.flatMap((record, y) => list.columns.flatMap((column) => {
    const parent = list.headings ? grid[y][headings.indexOf(column.heading ?? '')] : record;
    return parent ? all(column.selector ?? '', parent).slice(0, column.many ? undefined : 1) : [];
  })));
  return { count: rows.length, rows: rows.slice(0, previewedRows).map((row) => row.values), pagerText: control && (textOf(control).replace(/\p{Co}/gu, '') || '›') };
}

/** @param {Value[]} values */
function showValues(values) {
  const row = values.map((value) => readValue(value, document));
  mark('record', []);
  mark('pager', []);
  mark('value', values.flatMap((value) => placesOf(value, document)
    .flatMap((place) => (place.nodeType === Node.TEXT_NODE ? place.parentElement ?? [] : all(value.selector ?? '', place).slice(0, 1)))));
  return { count: row.some(Boolean) ? 1 : 0, rows: values.length > 0 ? [row] : [], pagerText: undefined };
}

/** @type {(question: Question, target: Element | undefined) => Promise<Choice>} */
async function choose({ ask, list, values }, target) {
  if (ask === 'offer') return { list: await offerList() };
  if (ask === 'show' || !target) return { list, values };
  if (target.matches('iframe, frame')) return { list, values, note: 'frame' };
  if (ask === 'value') return pointAtValue(values ?? [], target);
  if (ask === 'list') return { list, ...await pointAtList(target) };
  if (!list) return { note: 'list-first' };
  return ask === 'column' ? pointAtColumn(list, target) : pointAtPager(list, target);
}

/**
 * @param {Question} question
 * @param {number} x In pixels of the page, as y is.
 * @param {number} y
 */
async function answerPointing(question, x, y) {
  const { ask, key } = question, isLook = ask === 'offer' || ask === 'show';
  if (!isLook && key !== 'Enter') cursor.element = key ? stepFrom(cursor.element, key) : elementAt(x, y);
  if (key) cursor.element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  if (!isLook) mark('aim', ask === 'aim' && cursor.element ? [cursor.element] : []);
  if (ask === 'aim') return { aimed: cursor.element && key ? (valueIn({ name: '' }, cursor.element) || cursor.element.localName).slice(0, maxPreviewLength) : '' };

  const choice = await choose(question, cursor.element), { count, rows, pagerText } = choice.list ? showList(choice.list) : showValues(choice.values ?? []);
  return {
    ...choice, count, pagerText, rows: rows.map((row) => row.map((value) => value?.slice(0, maxPreviewLength) ?? '')),
    url: location.href, title: document.title.slice(0, maxPreviewLength), frame: choice.note === 'frame' ? /** @type {HTMLIFrameElement} */ (cursor.element).src : undefined,
  };
}
