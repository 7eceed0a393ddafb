/* exported describeList, everyElement, findCandidates, findLists, likenessTo */
/* global ancestorsOf, describePager, fetchPage, fieldsOf, findNextControls, findTables, isShown, nearestControl, readCards, readTable, selectorFor, sleep, stableClasses, textOf, totalNear, uniqueNames, valueIn, all, virtualBox */

// Finds a page's lists of records. It reads the page, and changes nothing in it.

/**
 * @typedef {object} Candidate
 * @property {Element[]} records
 * @property {Column[]} columns
 * @property {() => Pick<List, 'rows' | 'headings'>} [locate] Only a table with headings has it.
 * @property {NextControl} [control]
 * @property {number} [score]
 */

const sampledRecords = 50, maxCandidates = 60;
const noRecords = 'p, h1, h2, h3, h4, h5, h6, span:not([class]), td, th, tr, tbody, thead, label, button, dt, dd, [role$=cell], [role=row], [role=columnheader]';
const furniture = 'nav, aside, select, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=banner], [role=contentinfo], [role=toolbar], [role=radiogroup], pre';
const furniturePattern = /(^|[\s_-])(nav|navbar|menus?|breadcrumbs?|pagination|pager|paginator|toolbar|sidebar|form-item|form-group|tabbar)($|[\s_-])/i;

/**
 * @param {any} root
 * @returns {Element[]} Those that are shown, also within shadow roots and the frames of this origin.
 */
function everyElement(root) {
  return [...root.querySelectorAll('*')].filter((element) => !element.closest('svg') && isShown(element)).flatMap((element) => {
    const inner = element.shadowRoot ?? element.contentDocument;
    return inner ? [element, ...everyElement(inner)] : [element];
  });
}

/**
 * @param {Element} element
 * @returns {Set<string>} The tags within it, each with its depth.
 */
function shapeOf(element, depth = 0) {
  const children = depth < 3 ? [...element.children, ...element.shadowRoot?.children ?? []] : [];
  return new Set([`${depth}${element.localName}`, ...children.slice(0, 20).flatMap((child) => [...shapeOf(child, depth + 1)])]);
}

/**
 * @param {Element[]} group
 * @returns {(item: Element) => number} How like the group's usual member an element is built, from 0 to 1.
 */
function likenessTo(group) {
  const compare = (/** @type {Set<string>} */ a, /** @type {Set<string>} */ b) => a.intersection(b).size / a.union(b).size;
  const shapes = group.slice(0, 15).map((item) => shapeOf(item));
  const agreement = shapes.map((shape) => shapes.reduce((sum, other) => sum + compare(shape, other), 0)), usual = shapes[agreement.indexOf(Math.max(...agreement))];
  return (item) => compare(shapeOf(item), usual);
}

/**
 * @param {Element[]} siblings
 * @returns {Element[][]} The groups that have one tag, share a class or have none, and are built alike.
 */
function alikeAmong(siblings) {
  const items = siblings.length < 2 ? [] : siblings.filter((element) => !element.matches(noRecords) && textOf(element));
  const spread = Map.groupBy(items.flatMap((item) => stableClasses(item).map((step) => item.localName + step)), String);
  const keyOf = (/** @type {Element} */ item) => stableClasses(item).map((step) => item.localName + step)
    .filter((step) => (spread.get(step)?.length ?? 0) > 1).sort((a, b) => (spread.get(b)?.length ?? 0) - (spread.get(a)?.length ?? 0))[0] ?? item.localName;
  const groups = [...Map.groupBy(items, (item) => (item.matches('li, article') && !item.matches('[class*=head], [class*=more]') ? item.localName : keyOf(item))).values()];
  return groups.filter((group) => group.length >= 2).flatMap((group) => {
    const likeness = likenessTo(group), sample = group.slice(0, sampledRecords);
    if (sample.reduce((sum, item) => sum + likeness(item), 0) / sample.length < (group.length > 3 ? 0.6 : 0.7)) return [];
    // A class may be a state, such as "paid". Like siblings with another belong too, if they stand among these or are several.
    const first = items.indexOf(group[0]), last = items.indexOf(group[group.length - 1]);
    const joining = new Set(groups.flatMap((other) => other.filter((item) => other === group || (item.localName === group[0].localName && item.children.length > 1 &&
      (other.length > 1 || (items.indexOf(item) > first && items.indexOf(item) < last)) && likeness(item) >= 0.75))));
    return [items.filter((item) => joining.has(item))];
  });
}

/**
 * A list of <div>s may begin with its header, or stand below it. Headings are known by standing over the values.
 * @param {Candidate} list
 * @returns {Candidate}
 */
function withDrawnHeadings({ records, columns }) {
  const [first, second] = records, isHeader = /head|title/i.test(first.className.replace(second.className, '')) && !/\d/.test(textOf(first));
  const header = isHeader ? first : ancestorsOf(first).slice(0, 3).map((around) => around.previousElementSibling).find(Boolean);
  if (isHeader && records.length > 2) return nameByHeader({ records: records.slice(1), columns: fieldsOf(records.slice(1, sampledRecords)) }, first);
  return header ? nameByHeader({ records, columns }, header) : { records, columns };
}

/**
 * @param {Candidate} list
 * @param {Element} header
 */
function nameByHeader({ records, columns }, header) {
  const headings = everyElement(header).filter((element) => valueIn({ name: '', own: true }, element)).map((element) => ({ text: textOf(element), box: element.getBoundingClientRect() }));
  const inOneLine = headings.length >= 2 && headings.every(({ box, text }) => Math.abs(box.top - headings[0].box.top) < 10 && text.length < 30 && !/\d{3}/.test(text));
  const over = columns.map((column) => {
    const box = column.attribute ? undefined : records.flatMap((record) => all(column.selector ?? '', record))[0]?.getBoundingClientRect();
    return box && headings.find((heading) => Math.min(heading.box.right, box.right) - Math.max(heading.box.left, box.left) > Math.min(heading.box.width, box.width) / 2);
  });
  if (!inOneLine || new Set(over.filter(Boolean)).size < Math.max(2, 0.7 * headings.length) || header.querySelector('select, input:not([type=checkbox])')) return { records, columns };
  return { records, columns: uniqueNames(columns.map((column, i) => ({ ...column, name: over[i]?.text ?? column.name }))) };
}

/**
 * @param {Element[]} elements
 * @returns {Candidate[]}
 */
function findCards(elements) {
  const groups = [...Map.groupBy(elements, (element) => element.parentNode).values()].flatMap(alikeAmong);
  const size = (/** @type {Element[]} */ group) => group.reduce((sum, item) => sum + textOf(item).length, 0);
  const textColumns = (/** @type {Element[]} */ group) => fieldsOf(group.slice(0, sampledRecords)).filter((column) => !column.attribute).length;

  // Cards may stand in rows of a grid, or under a heading for each day. The cards are then the records.
  const regroup = (/** @type {Element[]} */ outer) => {
    const inner = groups.find((group) => group[0] !== outer[0] && outer[0].contains(group[0]) && size(group) >= 0.7 * size([outer[0]]));
    if (!inner) return outer;
    const path = ancestorsOf(inner[0]).slice(0, ancestorsOf(inner[0]).indexOf(outer[0])).reverse().map((element) => CSS.escape(element.localName));
    const shared = stableClasses(inner[0]).find((step) => inner.every((item) => item.matches(step))) ?? '';
    const cards = outer.flatMap((item) => all(`:scope > ${path.join(' > ')}${shared}`, item)).filter((card) => isShown(card) && textOf(card));
    const sample = cards.slice(0, sampledRecords), full = fieldsOf(sample).filter((column) => !column.optional && !column.attribute);
    return full.length >= 2 && textColumns(inner) >= 2 ? cards : outer;
  };
  return groups.filter((group) => !isFurniture(group[0])).map((group) => ({ group, size: size(group) })).sort((a, b) => b.size - a.size).slice(0, maxCandidates)
    .map(({ group }) => regroup(group)).map((records) => withDrawnHeadings({ records, columns: fieldsOf(records.slice(0, sampledRecords)) }));
}

/** @param {Element} record */
function isFurniture(record) {
  const around = ancestorsOf(record);
  return around.some((element) => element.matches(furniture) || (element.matches('header, footer') && !element.closest('main, article, section'))) ||
    around.slice(0, 3).some((element) => !element.matches('body, html, main') && furniturePattern.test(`${element.getAttribute('class')} ${element.getAttribute('id')}`));
}

/**
 * @param {Candidate} list
 * @returns {number} How likely it is the page's main list, before its pager counts.
 */
function weigh({ records, columns, locate }) {
  const texts = columns.filter((column) => !column.attribute && !column.optional).length;
  const area = records.reduce((sum, record) => sum + Math.min(record.getBoundingClientRect().height, 300) * Math.min(record.getBoundingClientRect().width, 1200), 0);
  const isRegular = (columns.filter((column) => !column.optional).length + 1) / (columns.length + 1);
  return Math.log2(records.length + 1) * Math.sqrt(Math.min(texts, 6) + 0.2) * (area + 1000) ** 0.3 * Math.sqrt(isRegular) * (locate ? 2 : 1);
}

/**
 * Few things of one value each are more likely links or steps, and a few pairs a form or one thing's details.
 * @param {Candidate} list
 */
function isCredible({ records, columns, locate, control }) {
  const texts = columns.filter((column) => !column.attribute || column.attribute === 'title').length;
  if (locate || control) return columns.length > 0;
  const isMenu = texts === 1 && records.every((record) => record.matches('a, :has(a)') && record.getBoundingClientRect().width < innerWidth / 3) && !columns.some((column) => column.name === 'image');
  return !isMenu && columns.some((column) => !column.optional) && records.length >= (texts >= 2 ? 3 : 8);
}

/**
 * @param {Element[]} elements
 * @returns {Candidate[]} The likeliest first. None of them lies within an earlier one's records.
 */
function findCandidates(elements) {
  const tables = findTables(elements).filter(({ records }) => !isFurniture(records[0]) && !records[0].closest('[class*=calendar], [class*=picker]'));
  const holds = (/** @type {Candidate} */ outer, /** @type {Candidate} */ inner) => ancestorsOf(inner.records[0]).some((around) => outer.records.includes(around));
  // Boxes around tables are a page's layout.
  const cards = findCards(elements).filter((list) => !tables.some((table) => table.locate && table.records.length > 1 && holds(list, table)));
  const weighed = [...tables, ...cards].map((list) => ({ ...list, score: weigh(list) })).sort((a, b) => b.score - a.score);
  /** @type {typeof weighed} */
  const apart = [];
  for (const list of weighed) if (!apart.some((better) => holds(better, list) || holds(list, better))) apart.push(list);

  const controls = findNextControls(elements).filter(({ element }) => !apart.some(({ records, score }) => score > apart[0].score / 3 && records.some((record) => record.contains(element))));
  return apart.map((list) => {
    const control = nearestControl(list, controls, apart.filter((rival) => rival.score > list.score / 2));
    return { ...list, control, score: list.score * (control && control.rank > 2 ? 2 : 1) };
  }).filter(isCredible).sort((a, b) => b.score - a.score);
}

/**
 * A link's page can be fetched if the server's own HTML has the records, and no script has to draw them.
 * @param {any} link
 * @param {string} rows
 */
async function canFetch(link, rows) {
  const leadsOn = link.matches('a[href]') && link.origin === location.origin && link.href.split('#')[0] !== location.href.split('#')[0];
  if (!leadsOn || link.getRootNode() !== document) return false;
  const request = await fetchPage(location.href), served = request.response ? all(rows, request.response) : [], shown = all(rows, document);
  const text = (/** @type {Element[]} */ records) => records.map((record) => record.textContent).join().replace(/\s/g, '');
  const refusesFrames = /deny|frame-ancestors 'none'/i.test(`${request.getResponseHeader('X-Frame-Options')} ${request.getResponseHeader('Content-Security-Policy')}`);
  return served.length === shown.length && (refusesFrames || text(served) === text(shown));
}

/**
 * @param {Candidate} list
 * @param {Element[]} elements
 * @returns {Promise<object>} See List in internal/app/authoring/list.go.
 */
async function describeList(list, elements) {
  const { records, columns, control } = list, box = virtualBox(records);
  const isEmpty = (/** @type {Element} */ other) => !columns.some((column) => valueIn(column, other));
  const located = list.locate?.() ?? locateCards(records, (other) => isShown(other) && !isEmpty(other));
  const rows = (located.headings ? readTable : readCards)(located, columns, document).filter((row) => row.values.some(Boolean));
  const pager = control && describePager(control);
  if (pager && await canFetch(control.element, located.rows)) pager.kind = 'link';
  return {
    selector: located.rows, headings: located.headings, count: rows.length, pager, virtual: box && selectorFor([box]),
    total: totalNear(list, control?.element, elements),
    columns: columns.map((column, i) => ({ ...column, sample: rows.map((row) => row.values[i]).find(Boolean) ?? '' })),
  };
}

/**
 * @param {Element[]} records
 * @param {(other: Element) => boolean} counts
 * @returns {Pick<List, 'rows' | 'headings'>}
 */
function locateCards(records, counts) {
  const rows = selectorFor(records, { anchored: true, counts }), before = records[0].previousElementSibling;
  const takesHeader = before && all(rows, document).includes(before) && !before.previousElementSibling;
  return { rows: takesHeader ? selectorFor(records, { anchored: true, counts, suffix: ':not(:first-child)' }) : rows };
}

/**
 * @param {number} most
 * @param {number} patience How long to wait for a first list, in milliseconds: a page may draw it by a timer.
 */
async function findLists(most, patience) {
  for (const end = Date.now() + patience; ; await sleep(500)) {
    const elements = everyElement(document), found = findCandidates(elements).slice(0, most);
    if (found.length > 0 || Date.now() >= end) return Promise.all(found.map((list) => describeList(list, elements)));
  }
}
