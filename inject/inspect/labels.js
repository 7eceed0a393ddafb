/* exported valuesAt */
/* global ancestorsOf, labelOf, pathWithin, placesOf, readValue, selectorFor, stableClasses, textOf, valueIn */

// How a single value is found again: by the label beside it if it has one, since that outlasts a change of the layout.

const maxLabelLength = 30, maxLabelLevels = 4;

/**
 * @param {any} node The text or element before a value.
 * @returns {{label: string, up: number} | undefined}
 */
function asLabel(node) {
  const isText = node.nodeType === Node.TEXT_NODE, text = isText ? node.data.trim() : textOf(node), label = labelOf(text);
  if (!/\p{L}/u.test(label) || label.length > maxLabelLength || /[:：]\s*\S/.test(text)) return undefined;
  const saysSo = /[:：]$/.test(text) || /^\s*[:：]/.test(node.nextSibling?.textContent ?? '');
  if (isText) return saysSo ? { label, up: 0 } : undefined;
  // In a table with a header, the cell before a value is another value.
  const isFirstOfPair = node.matches('td') && node.cellIndex % 2 === 0 && node.parentNode.cells.length % 2 === 0 && !/\d/.test(label) && !node.closest('table').querySelector('th');
  const labels = 'dt, th, label, [class*=label i], [class*=key i], [class*=term i]';
  if (!saysSo && !isFirstOfPair && !node.matches(labels) && !node.querySelector(labels)) return undefined;
  const holder = [node, ...node.querySelectorAll('*')].find((inner) => [...inner.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && labelOf(child.data) === label));
  return holder && { label, up: ancestorsOf(holder).indexOf(node) + 1 };
}

/**
 * @param {any} node
 * @returns {any} The sibling before it that says something.
 */
function saidBefore(node) {
  const before = node.previousSibling;
  return before && (before.nodeType === Node.COMMENT_NODE || /^[\s:：]*$/.test(before.textContent)) ? saidBefore(before) : before;
}

/**
 * @param {Element} element
 * @returns {(Partial<Value> & {label: string})[]} The labels that may be its own, the nearest first.
 */
function labelsFor(element) {
  const texts = /** @type {Text[]} */ ([...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim()));
  const inner = texts.flatMap((text) => {
    const label = labelOf(text.data), before = saidBefore(text);
    const hasOwn = /^[^:：\d]+[:：](?!\/\/)\s*\S/.test(text.data) && label.length <= maxLabelLength;
    return (before && asLabel(before)) || (hasOwn ? { label, inLabel: true } : []);
  });
  const outer = ancestorsOf(element).slice(0, maxLabelLevels).flatMap((around) => {
    const before = saidBefore(around), found = before && asLabel(before);
    return found ? { ...found, selector: pathWithin(around, element) } : [];
  });
  return [...outer.filter(({ selector }) => !selector), ...inner, ...outer];
}

/**
 * A label that the page has twice, as under "Buyer" and "Seller", is looked for in the part that has it once.
 * @param {Value} value
 * @param {Element} element
 * @returns {Value | undefined}
 */
function withinOnePart(value, element) {
  const isRight = (/** @type {Value} */ tried) => {
    const places = placesOf(tried, document);
    return places.length === 1 && readValue(tried, document) !== null && (places[0].contains(element) || places[0].parentNode === element);
  };
  if (isRight(value)) return value;
  const parts = ancestorsOf(element).filter((around) => !around.matches('html') && around.getRootNode() === element.getRootNode()).reverse();
  return parts.values().map((part) => ({ ...value, within: selectorFor([part]) })).find(isRight);
}

/**
 * @param {Element} element
 * @param {string} [attribute]
 * @returns {Value}
 */
function describeValue(element, attribute) {
  const byLabel = labelsFor(element).values().map((found) => withinOnePart({ name: found.label, ...found, attribute }, element)).find(Boolean);
  const named = element.matches('h1, h2, h3') ? 'title' : stableClasses(element)[0]?.match(/^\.([\p{L}_-]+)$/u)?.[1].split(/_+|--/).at(-1);
  const value = byLabel ?? { name: named || 'text', selector: selectorFor([element]), attribute };
  const kind = attribute === 'href' ? 'link' : 'image';
  return attribute ? { ...value, name: byLabel ? `${value.name} ${kind}` : kind } : value;
}

/**
 * @param {Element} element
 * @returns {Value[]} What a person may mean by it, the likeliest first.
 */
function valuesAt(element) {
  const link = element.closest('a[href]');
  // A click on a label means its value.
  const own = asLabel(element), beside = own && element.nextElementSibling && textOf(element.nextElementSibling) ? element.nextElementSibling : undefined;
  if (own && !beside && element.parentElement && labelsFor(element.parentElement).some(({ label }) => label === own.label)) return [describeValue(element.parentElement)];
  // The blank space of a box around several things means none of them.
  const blocks = [...element.children].filter((child) => textOf(child) && !getComputedStyle(child).display.startsWith('inline'));
  const isBox = !link && blocks.length > 0 && !valueIn({ name: '', own: true }, element) && (blocks.length > 1 || blocks[0].childElementCount > 1);
  if (!beside && (element.matches('html, body') || (isBox && !describeValue(element).label))) return [];
  return [element.matches('img') ? describeValue(element, 'src') : describeValue(beside ?? element), ...(link ? [describeValue(link, 'href')] : [])];
}
