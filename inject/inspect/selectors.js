/* exported ancestorsOf, layoutPattern, outerOf, selectorFor, stableClasses, stepFor */
/* global all, isShown */

// Selectors that outlast a site's next build: they name no generated id or class, and no passing state.

const statePattern = /^(is|has|ng|js|v)-|(^|[-_])(active|current|selected|checked|disabled?|enabled|hover(ed|able)?|focus(ed)?|odd|even|first|last|open|expanded|hidden|show|visible|loading|loaded|striped|animated?|enter|leave|sorted|scroll(ing|able)?|empty)($|[-_])/i;
const layoutPattern = /^(clearfix|flex|grid|block|inline|relative|absolute|truncate|rounded|border|shadow|container|col|(text|font|bg|d|[mp][trblxyse]?|[wh]|flex|items|justify|align|float|pull|overflow|cursor|border|rounded|shadow|gap|col)-.*)$/;

/** @param {string} name */
function isGenerated(name) {
  const isRandom = (/** @type {string} */ part) => /[a-z]/.test(part) && /.[A-Z]/.test(part) && !/^[A-Za-z][a-z]+([A-Z][a-z]{2,})+$/.test(part);
  return /[^\p{L}_-]|^(css|sc|jsx|svelte|emotion|styled|data-v)-|^_/u.test(name) || name.split(/[-_]+/).some(isRandom);
}

/**
 * @param {Element} element
 * @returns {string[]} A selector for each class that can be relied on, those that say what a thing is before those for its looks.
 */
function stableClasses(element) {
  const classes = [...element.classList].filter((name) => !statePattern.test(name.replace(/([a-z])([A-Z])/g, '$1-$2')));
  const plain = classes.filter((name) => !isGenerated(name) && !/__[A-Za-z]{5}$/.test(name.replace(/__[a-z]+$/, '')));
  // CSS modules add a hash to a name that stays: Card_title__3xK9a, _title_1f2a3.
  const stems = classes.filter((name) => !plain.includes(name)).flatMap((name) => name.match(/^(_?[A-Za-z][a-z][A-Za-z-]*(?:_+[a-z][A-Za-z-]+)?_)_*[\w-]{5,}$/)?.[1] ?? []);
  return [
    ...plain.filter((name) => !layoutPattern.test(name)).map((name) => `.${CSS.escape(name)}`),
    ...stems.map((stem) => `[class*="${stem}"]`),
    ...plain.filter((name) => layoutPattern.test(name)).map((name) => `.${CSS.escape(name)}`),
  ];
}

/**
 * @param {Element} element
 * @returns {string[]} The simple selectors that match it, the most telling first.
 */
function stepsOf(element) {
  const tag = CSS.escape(element.localName);
  const attributes = ['data-testid', 'data-test', 'itemprop', 'rel', 'name', 'lay-id', 'aria-label', 'title', 'placeholder'].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && value.length <= 40 && !/[\d\\"\n>]/.test(value) ? [`${tag}[${name}="${value}"]`] : [];
  });
  const id = element.getAttribute('id'), role = element.getAttribute('role');
  return [
    ...(id && !isGenerated(id) ? [`#${CSS.escape(id)}`] : []),
    ...attributes.filter((step) => /\[(data|itemprop|rel|name)/.test(step)),
    ...stableClasses(element).map((step) => tag + step),
    ...attributes,
    ...(role && /^[a-z]+$/.test(role) ? [`${tag}[role=${role}]`] : []),
    tag,
  ];
}

/** @param {Element[]} elements */
function sharedSteps(elements) {
  const shared = stepsOf(elements[0]).filter((step) => elements.every((element) => element.matches(step)));
  return shared.length > 0 ? shared : ['*'];
}

/**
 * @param {Element[]} elements
 * @returns {string} The step that tells them from their siblings best, by their place if nothing else does.
 */
function stepFor(elements) {
  const parents = [...new Set(elements.map((element) => /** @type {ParentNode} */ (element.parentNode)))], wanted = new Set(elements);
  const siblings = parents.flatMap((parent) => [...parent.children]).filter((sibling) => !wanted.has(sibling) && isShown(sibling));
  const steps = sharedSteps(elements), exact = steps.find((step) => !siblings.some((sibling) => sibling.matches(step)));
  if (exact || elements.length > parents.length) return exact ?? steps[0];
  const [first] = elements, peers = [...parents[0].children].filter((sibling) => sibling.localName === first.localName);
  return `${steps[0]}:nth-of-type(${peers.indexOf(first) + 1})`;
}

/**
 * @param {Element} element
 * @returns {Element | null} Its parent, or the host of its shadow root, or its frame.
 */
function outerOf(element) {
  const root = /** @type {any} */ (element.parentNode);
  return element.parentElement ?? root?.host ?? root?.defaultView?.frameElement ?? null;
}

/**
 * @param {Element} element
 * @returns {Element[]} It and those around it, the innermost first.
 */
function ancestorsOf(element) {
  const parent = outerOf(element);
  return parent ? [element, ...ancestorsOf(parent)] : [element];
}

/**
 * Finds a short selector, for all() in collect/read.js, by which the page's top document reaches the elements.
 * @param {Element[]} elements They have one root and one depth.
 * @param {object} [options]
 * @param {(element: any) => boolean} [options.counts] Other matches do harm only if this says so.
 * @param {string} [options.suffix] It is added to the last step.
 * @param {boolean} [options.anchored] Makes it name something around the elements too, so that it matches nothing new on another day.
 * @returns {string}
 */
function selectorFor(elements, { counts = isShown, suffix = '', anchored = false } = {}) {
  const root = /** @type {any} */ (elements[0].getRootNode()), wanted = new Set(elements), host = root.host ?? root.defaultView?.frameElement;
  const prefix = host ? `${selectorFor([host])} >> ` : '';
  const isExact = (/** @type {string} */ selector) => {
    const found = all(selector, root);
    return found.filter((element) => wanted.has(element)).length === wanted.size && found.every((element) => wanted.has(element) || !counts(element));
  };
  const isTelling = (/** @type {string} */ step) => /[#.[]|^\w+-|^(main|body|h1)\b/.test(step);
  const steps = sharedSteps(elements), own = anchored ? undefined : steps.filter(isTelling).find((step) => isExact(step + suffix));
  if (own) return prefix + own + suffix;

  const last = (anchored && elements.length === 1 ? steps[0] : stepFor(elements)) + suffix;
  let chain = last;
  for (let level = elements; level[0].parentElement;) {
    level = [...new Set(level.flatMap((element) => element.parentElement ?? []))];
    const anchors = sharedSteps(level).filter(isTelling);
    const short = anchored ? [] : [...anchors, stepFor(level)].filter(isTelling).flatMap((anchor) => steps.map((step) => `${anchor} ${step}${suffix}`));
    const found = [...short, ...anchors.map((anchor) => `${anchor} > ${chain}`)].find(isExact);
    if (found) return prefix + found;
    chain = `${stepFor(level)} > ${chain}`;
    if (isTelling(stepFor(level)) && isExact(chain)) break;
  }
  return prefix + chain;
}
