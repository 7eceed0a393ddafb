/* exported fieldsOf, uniqueNames */
/* global all, isShown, layoutPattern, stableClasses, textOf, valueIn */

// The columns of records that are no table's rows. The records are walked side by side: a place that holds a value in them is a column.

/**
 * One place within the records.
 * @typedef {object} Spot
 * @property {string} path The selector from the record.
 * @property {Element[][]} found The elements there, for each record.
 * @property {boolean} [many]
 * @property {string} [label] The fixed text before it, such as "Price:".
 */

const maxFields = 40, maxDepth = 12;

/** @param {Element} element */
const ownText = (element) => valueIn({ name: '', own: true }, element) ?? '';

/**
 * @param {Spot} place
 * @param {(element: Element) => ParentNode | null} inside
 * @param {string} joint
 * @returns {Spot[]}
 */
function placesWithin(place, inside, joint) {
  const children = place.found.map(([element]) => [...(element && inside(element))?.children ?? []].filter((child) => !child.matches('script, style, svg, br, slot') && isShown(child)));
  /** In how many records each class is. @type {Map<string, number>} */
  const spread = new Map();
  const stepsOfChild = (/** @type {Element} */ child) => stableClasses(child).map((step) => CSS.escape(child.localName) + step);
  for (const step of children.flatMap((own) => [...new Set(own.flatMap(stepsOfChild))])) spread.set(step, (spread.get(step) ?? 0) + 1);

  // A class that tells a child from its siblings is best. One that few records have is likely a value, such as "paid".
  const stepOf = (/** @type {Element} */ child, /** @type {Element[]} */ siblings) => {
    const steps = stepsOfChild(child), widest = Math.max(...steps.map((step) => spread.get(step) ?? 0));
    const common = steps.filter((step) => spread.get(step) === widest);
    return common.find((step) => siblings.every((other) => other === child || !other.matches(step))) ?? common[0] ?? CSS.escape(child.localName);
  };
  /** @type {Map<string, Element[][]>} */
  const byStep = new Map();
  children.forEach((siblings, record) => {
    for (const child of siblings) {
      const step = stepOf(child, siblings), found = byStep.get(step) ?? children.map(() => []);
      byStep.set(step, found);
      found[record].push(child);
    }
  });
  mergeVariants(byStep);
  return [...byStep].flatMap(([step, found]) => placesAt(place.path + joint, step, found));
}

/**
 * Classes such as "paid" and "refunded", of which every record has one, mark one place. It is then known by its position.
 * @param {Map<string, Element[][]>} byStep
 */
function mergeVariants(byStep) {
  const partial = [...byStep].filter(([, found]) => found.some((own) => own.length === 0) && found.every((own) => own.length <= 1));
  for (const [step, group] of Map.groupBy(partial, ([, found]) => positionOf(found.flat()[0]))) {
    const merged = group[0][1].map((_, record) => group.flatMap(([, found]) => found[record]));
    if (group.length < 2 || !merged.every((own) => own.length === 1 && positionOf(own[0]) === step)) continue;
    for (const [variant] of group) byStep.delete(variant);
    byStep.set(step, merged);
  }
}

/** @param {Element} element */
function positionOf(element) {
  const peers = [...element.parentNode?.children ?? []].filter((sibling) => sibling.localName === element.localName);
  return `${CSS.escape(element.localName)}:nth-of-type(${peers.indexOf(element) + 1})`;
}

/**
 * Siblings that one step matches are a place each, unless their number varies as that of tags does.
 * @param {string} base
 * @param {string} step
 * @param {Element[][]} found
 * @returns {Spot[]}
 */
function placesAt(base, step, found) {
  const counts = new Set(found.map((own) => own.length).filter(Boolean)), most = Math.max(...counts);
  const peersOf = (/** @type {Element} */ element) => [...element.parentNode?.children ?? []].filter((sibling) => sibling.matches(step));
  if (found.flat().every((element) => peersOf(element).length === 1)) return [{ path: base + step, found }];
  if (counts.size > 1 && (/^(a|li|img)\b|[.[]/.test(step) || counts.size > 2) && found.flat().every((element) => element.children.length <= 1)) {
    return [{ path: base + step, found, many: true }];
  }
  // A bare tag also matches its siblings that have a class, of which some records may have fewer.
  const classed = [...new Set(found.flat().flatMap(peersOf).flatMap((peer) => (/[.[]/.test(step) ? [] : stableClasses(peer).slice(0, 1))))];
  const exact = classed.length > 0 ? `${step}:not(${classed.slice(0, 8).join(', ')})` : step;
  return Array.from({ length: Math.min(most, maxFields) }, (_, i) => {
    const own = found.map((elements) => elements.slice(i, i + 1)), [sample] = own.flat();
    if (most === 1 && classed.length > 0) return { path: base + exact, found: own };
    const position = [...sample.parentNode?.children ?? []].filter((sibling) => sibling.matches(exact)).indexOf(sample) + 1;
    return { path: base + (/[.[:]/.test(exact) ? `:nth-child(${position} of ${exact})` : `${step}:nth-of-type(${position})`), found: own };
  });
}

/** @param {string[]} values */
const isFixed = (values) => values.length > 1 && new Set(values).size === 1;

/**
 * @param {Spot} place
 * @returns {Partial<Column> | undefined} How its text is read, if it is a value.
 */
function textColumn({ found, many }) {
  const elements = found.flat(), texts = elements.map(ownText).filter(Boolean);
  if (many) return elements.some((element) => textOf(element)) ? { many } : undefined;
  if (elements[0].matches('input, select, textarea')) return elements.some((element) => textOf(element)) && !elements[0].matches('[type=submit], [type=button]') ? {} : undefined;
  if (texts.length === 0) return undefined;
  const inner = elements.flatMap((element) => [...element.querySelectorAll('*')]).filter((element) => textOf(element));
  // A title may be cut short on the page, and whole in an attribute.
  if (elements.some((element) => /(…|\.\.\.)$/.test(textOf(element))) && elements.every((element) => element.getAttribute('title'))) return { attribute: 'title' };
  if (inner.length === 0) return {};
  if (isFixed(texts)) return undefined;
  const isMarkup = (/** @type {Element} */ element) => element.matches('em, mark, font, sup, sub, code, [class*=highlight], :is(b, i, strong):not([class])');
  const isWithinText = (/** @type {Element} */ { previousSibling, nextSibling }) => [previousSibling, nextSibling].every((node) => node?.nodeType === Node.TEXT_NODE && /[\p{L}\d]/u.test(node.textContent ?? ''));
  return inner.every(isMarkup) || inner.every(isWithinText) ? {} : { own: true };
}

/**
 * @param {Spot} place
 * @param {number} depth
 * @param {(place: Spot, how: Partial<Column>, isSpare?: boolean) => void} add A spare link is wanted only if there is no other.
 */
function walkPlaces(place, depth, add) {
  const elements = place.found.flat(), [first] = elements, how = textColumn(place);
  const leadsApart = first.matches('a[href]') && !place.many && !isFixed(elements.map((link) => link.getAttribute('href') ?? ''));
  // "Edit" and "Read more" are no values. A link to a category, which may be the same on one page, is.
  const isAction = first.matches('button, [role=button], [class*=btn], [class*=button]') ? new Set(elements.map(textOf)).size <= Math.min(2, elements.length - 1)
    : first.matches('a') && isFixed(elements.map(textOf)) && Boolean(textOf(first)) && (leadsApart || !/^[^#]/.test(first.getAttribute('href')?.replace(/^javascript.*/, '') ?? ''));
  if (how && !isAction) add(place, how);
  if (leadsApart) add(place, { attribute: 'href' }, isAction);
  if (first.matches('img')) add(place, { attribute: ['data-src', 'data-original'].find((name) => first.hasAttribute(name)) ?? 'src', many: place.many });
  if ((how && !how.own) || depth === maxDepth || place.many) return;

  let label = how ? undefined : ownText(first) || place.label;
  for (const inner of [...placesWithin(place, (element) => element, place.path ? ' > ' : ':scope > '), ...placesWithin(place, (element) => element.shadowRoot, place.path ? ' >> ' : '>> ')]) {
    const texts = inner.found.flat().map(textOf), isLabel = isFixed(texts) && (/[:：]$/.test(texts[0]) || inner.found.flat()[0].matches('dt, label, th, [class*=label i]:not(.label)'));
    if (!isLabel) walkPlaces({ ...inner, label }, depth + 1, add);
    label = isLabel ? texts[0] : undefined;
  }
}

/**
 * @param {Spot} place
 * @param {Partial<Column>} how
 */
function columnName({ path, found, label }, { attribute }) {
  if (attribute && attribute !== 'title') return attribute === 'href' ? 'link' : 'image';
  const [element] = found.flat(), given = ['data-label', 'itemprop', 'data-field', 'data-testid'].map((name) => element.getAttribute(name)).find(Boolean);
  const prefixes = found.flat().map((other) => textOf(other).match(/^([\p{L} ]{1,20})[:：]/u)?.[1] ?? '');
  const byLabel = label && /\p{L}.*[:：]$|^\p{L}[\p{L} ]{2,}$|^\p{sc=Han}{2,}$/u.test(label) ? label.replace(/\s*[:：]$/, '') : isFixed(prefixes) && prefixes[0];
  const byStep = path.split(/ >>? /).reverse().slice(0, 2).map(wordOf).find(Boolean), text = textOf(element);
  const byText = (/^[¥￥$€£]\s?[\d,.]+$/.test(text) && 'price') || (/^\d{4}[-/年]\d\d?[-/月]\d/.test(text) && 'date');
  return given || byLabel || byStep || byText || 'text';
}

/**
 * @param {string} step
 * @returns {string | undefined} What its tag or class calls a value, without a library's prefix.
 */
function wordOf(step) {
  if (/^(h\d|time)/.test(step)) return step.startsWith('time') ? 'date' : 'title';
  const name = step.replace(/:not\(.*?\)/, '').match(/(?:\.|class\*=")([\p{L}_-]+)/u)?.[1].replace(/[-_]+(root|wrap(per)?|inner)?$/, '') ?? '';
  return layoutPattern.test(name) || /typography|^(ui|fa)$/i.test(name) ? undefined : name.match(/[^-_]+([-_](at|on|by|no))?$/)?.[0];
}

/**
 * @template {{name: string}} Named
 * @param {Named[]} columns
 * @returns {Named[]} The same, with a number after each name that an earlier one has.
 */
function uniqueNames(columns) {
  const taken = new Set();
  return columns.map((column) => {
    let { name } = column;
    for (let number = 2; taken.has(name); number++) name = `${column.name} ${number}`;
    taken.add(name);
    return { ...column, name };
  });
}

/**
 * @param {Element[]} records
 * @returns {Column[]}
 */
function fieldsOf(records) {
  /** @type {Column[]} */
  const columns = [];
  const seenValues = new Set();
  walkPlaces({ path: '', found: records.map((record) => [record]) }, 0, (place, how, isSpare) => {
    if (isSpare && columns.some((column) => column.attribute === 'href')) return;
    const reachesIt = (/** @type {string} */ selector) => records.every((record, i) => {
      const matched = all(selector, record);
      return matched.length === place.found[i].length && matched[0] === place.found[i][0];
    });
    const steps = place.path.split(' > '), tails = steps.map((_, i) => steps.slice(-1 - i).join(' > ')).filter((tail) => /[.[]|^(h\d|img|time|a)\b|^:scope/.test(tail));
    /** @type {Column} */
    const column = { name: columnName(place, how), selector: tails.find(reachesIt) ?? place.path, ...how };
    const values = records.map((record) => valueIn(column, record)), key = values.join('\n');
    const repeats = column.attribute && (seenValues.has(key) || isFixed(values.map(String)));
    if (columns.length < maxFields && values.some(Boolean) && !repeats) columns.push({ ...column, optional: values.includes(null) });
    seenValues.add(key);
  });
  return uniqueNames(columns);
}
