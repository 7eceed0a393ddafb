/* exported expect */
/* global checkOptions, explain, locators, matchesURL, pageLinks, strictly, typeName */

/**
 * One look at the page: whether the assertion holds, and what was there.
 * @typedef {(...args: any[]) => Promise<{holds: boolean, seen?: unknown, why?: string} | string>} Look
 */

const tidyText = (/** @type {string} */ text) => text.replace(/[\u200b\u00ad]/g, '').trim().replace(/\s+/g, ' ');

/**
 * @param {unknown} wanted
 * @param {string} text
 * @param {{part?: boolean, tidy?: boolean, ignoreCase?: boolean}} how
 */
function textMatches(wanted, text, { part, tidy, ignoreCase }) {
  if (wanted instanceof RegExp) return text.search(ignoreCase === undefined ? wanted : new RegExp(wanted, wanted.flags.replace('i', '') + (ignoreCase ? 'i' : ''))) >= 0;
  if (typeof wanted !== 'string') throw new TypeError(`${explain(wanted)} is no text or regular expression`);
  const [a, b] = [wanted, text].map((side) => (tidy ? tidyText(side) : side)).map((side) => (ignoreCase ? side.toLowerCase() : side));
  return part ? b.includes(a) : a === b;
}

/**
 * Equal in content, where a property that is undefined counts as missing.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
function equal(a, b) {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || typeName(a) !== typeName(b)) return false;
  if (a instanceof Date || a instanceof RegExp || a instanceof Error || a instanceof URL) return String(a) === String(b) && Object.is(+a, +b);
  if (a instanceof Set || a instanceof Map) return a.size === b.size && [...a].every((item) => [...b].some((other) => equal(item, other)));
  return (!Array.isArray(a) || a.length === b.length) && [...Object.keys(a), ...Object.keys(b)].every((key) => equal(a[key], b[key]));
}

/** @param {(a: any, b: any) => boolean} compare */
const numeric = (compare) => (/** @type {unknown} */ value, /** @type {unknown} */ other) => {
  if (![value, other].every((side) => typeof side === 'number' || typeof side === 'bigint')) throw new TypeError(`${explain(value)} and ${explain(other)} must both be numbers`);
  return compare(value, other);
};

/** @type {Record<string, (value: any, wanted: any) => boolean>} */
const valueMatchers = {
  toBe: Object.is, toEqual: equal, toBeTruthy: (value) => Boolean(value), toBeFalsy: (value) => !value,
  toBeGreaterThan: numeric((a, b) => a > b), toBeLessThan: numeric((a, b) => a < b),
  toContain: (value, wanted) => (typeof value === 'string' ? textMatches(wanted, value, { part: true }) : [...value].some((item) => item === wanted)),
  toMatch(value, wanted) {
    if (typeof value !== 'string') throw new TypeError(`${explain(value)} is no text`);
    return textMatches(wanted, value, { part: true });
  },
};

/**
 * Each is how many arguments come before the options, the options besides timeout, and the look.
 * @param {(method: string, args?: object) => Promise<Answer>} ask
 * @returns {Record<string, [number, string[], Look]>}
 */
function locatorMatchers(ask) {
  const look = async (/** @type {Promise<Answer>} */ asked, /** @type {(value: any) => boolean} */ test, show = (/** @type {any} */ value) => value) => {
    const { value, obstacle } = await asked;
    return obstacle ?? { holds: test(value), seen: show(value) };
  };
  const use = (/** @type {string} */ operation, /** @type {unknown} */ args = undefined) => ask('use', { operation, args });
  const visible = async (/** @type {boolean} */ wanted) => {
    const { value, obstacle } = await ask('state');
    return obstacle ?? { holds: (value.state === 'visible') === wanted, why: value.why };
  };
  const enabled = (/** @type {boolean} */ wanted) => look(use('isEnabled'), (is) => is === wanted, (is) => (is ? 'enabled' : 'disabled'));
  /** @returns {Look} */
  const text = (/** @type {boolean} */ part) => (wanted, options) => {
    const fits = (/** @type {unknown} */ one, /** @type {string} */ seen) => textMatches(one, seen, { part, tidy: true, ignoreCase: options?.ignoreCase });
    if (!Array.isArray(wanted)) return look(use(options?.useInnerText ? 'innerText' : 'fullText'), (seen) => fits(wanted, seen));
    const inOrder = (/** @type {string[]} */ all) => all.reduce((found, seen) => found + Number(found < wanted.length && fits(wanted[found], seen)), 0) === wanted.length;
    return look(ask('list', { operation: options?.useInnerText ? 'allInnerTexts' : 'allFullTexts' }), (all) => (part || all.length === wanted.length) && inOrder(all));
  };
  return {
    toBeVisible: [0, ['visible'], (options) => visible(options?.visible ?? true)],
    toBeHidden: [0, [], () => visible(false)],
    toBeEnabled: [0, ['enabled'], (options) => enabled(options?.enabled ?? true)],
    toBeDisabled: [0, [], () => enabled(false)],
    toBeChecked: [0, ['checked'], (options) => look(use('isChecked'), (is) => is === (options?.checked ?? true), (is) => (is ? 'checked' : 'unchecked'))],
    toHaveText: [1, ['ignoreCase', 'useInnerText'], text(false)],
    toContainText: [1, ['ignoreCase', 'useInnerText'], text(true)],
    toHaveValue: [1, [], (wanted) => look(use('inputValue'), (seen) => textMatches(wanted, seen, {}))],
    toHaveCount: [1, [], (wanted) => look(ask('list', { operation: 'count' }), (count) => count === wanted)],
    toHaveAttribute: [2, ['ignoreCase'], (name, wanted, options) => look(use('getAttribute', name), (seen) => seen !== null && (wanted === undefined || textMatches(wanted, seen, { ignoreCase: options?.ignoreCase })))],
  };
}

/**
 * @param {any} page
 * @param {(method: string, args?: object) => Promise<Answer>} ask
 * @returns {Record<string, [number, string[], Look]>}
 */
function pageMatchers(page, ask) {
  return {
    toHaveURL: [1, ['ignoreCase'], async (wanted, options) => {
      const seen = page.url(), whole = typeof wanted === 'string' ? URL.parse(wanted, seen)?.href ?? wanted : wanted;
      return { seen, holds: typeof wanted === 'function' ? matchesURL(wanted, seen) : textMatches(whole, seen, { ignoreCase: options?.ignoreCase }) };
    }],
    toHaveTitle: [1, [], async (wanted) => {
      const { value, obstacle } = await ask('page');
      return obstacle ?? { seen: value.title, holds: textMatches(wanted, value.title, { tidy: true }) };
    }],
  };
}

/**
 * @param {any} subject
 * @param {string} [message] Begins the error.
 */
function expect(subject, message) {
  const place = locators.get(subject), link = place?.page ?? pageLinks.get(subject);

  /** @param {boolean} negated */
  function matchers(negated) {
    const begin = `${typeof message === 'string' ? `${message}: ` : ''}expect(${place?.name ?? (link ? 'page' : explain(subject))})${negated ? '.not' : ''}`;
    /** @type {Record<string, (...args: any[]) => unknown>} */
    const all = {};
    for (const [name, holds] of Object.entries(valueMatchers)) {
      all[name] = (...args) => {
        // Either is truthy, whatever the page shows.
        if (place || subject instanceof Promise) throw new TypeError(`${name} takes a value, and not a locator or a promise: await the call that reads it`);
        if (holds(subject, args[0]) === negated) throw new Error(`${begin}.${name}(${args.map(explain).join(', ')}) does not hold`);
      };
    }
    const ask = place?.ask ?? ((method, args) => link?.calls.attempt({ method, page: link.id, args }) ?? Promise.resolve({}));
    for (const name of Object.keys({ ...locatorMatchers(ask), ...pageMatchers(subject, ask) })) {
      all[name] = () => { throw new TypeError(`${name} does not fit this subject: toHaveURL and toHaveTitle take a page, and the others a locator`); };
    }
    if (!link) return all;

    const { calls } = link;
    for (const [name, [count, known, look]] of Object.entries(place ? locatorMatchers(ask) : pageMatchers(subject, ask))) {
      all[name] = (...given) => calls.step(`${begin}.${name}(${given.slice(0, count).map(explain).join(', ')})`, async () => {
        const optionsCameEarly = count === 2 && typeName(given[1]) === 'Object';
        const args = optionsCameEarly ? [given[0], undefined, given[1]] : given;
        checkOptions(args[count], ...known);
        await calls.persist(args[count], async () => {
          const outcome = await look(...args);
          if (typeof outcome === 'string') return { obstacle: outcome };
          return { obstacle: outcome.holds === negated ? outcome.why ?? `it has ${explain(outcome.seen)}` : '' };
        }, place && ((obstacle) => link.hint(place.target, obstacle)));
      });
    }
    all.toHaveScreenshot = (...args) => calls.step(`${begin}.toHaveScreenshot(${typeof args[0] === 'string' ? explain(args[0]) : ''})`, async () => {
      const [name, options] = typeof args[0] === 'string' ? args : ['', args[0]];
      checkOptions(options, 'fullPage', 'maxDiffPixels', 'maxDiffPixelRatio', 'threshold');
      if (negated) throw new TypeError('not.toHaveScreenshot is not implemented');
      const { value: snapshot } = await calls.attempt({ method: 'nameSnapshot', page: link.id, args: { name } });
      await calls.persist(options, () => ask('compare', { ...options, name: snapshot }));
    });
    return all;
  }

  return strictly('expect(…)', { ...matchers(false), get not() { return strictly('expect(…).not', matchers(true)); } });
}
