/* exported createLocator, encodeFiles, evaluation, finders, locators */
/* global checkOptions, decodeStored, encodeStored, explain, strictly */

/**
 * Where a locator looks: through the frames that these steps find, by its own steps.
 * @typedef {{frames: Step[][], steps: Step[], lenient?: boolean}} Target
 * @typedef {{calls: Calls, id: string, hint: (target: Target, obstacle: string) => Promise<string>}} PageLink
 * @typedef {{page: PageLink, target: Target, name: string}} Place
 */

/** What expect and other locators know of a locator. @type {WeakMap<object, Place & {ask: (method: string, args?: object) => Promise<Answer>}>} */
const locators = new WeakMap();

/** @param {unknown} value */
function textOrPattern(value) {
  if (value instanceof RegExp) return { source: value.source, flags: value.flags };
  if (typeof value !== 'string' && typeof value !== 'number') throw new TypeError(`${explain(value)} is no text or regular expression`);
  return String(value);
}

/** @param {unknown} locator */
function placeOf(locator) {
  const place = locators.get(/** @type {object} */ (locator));
  if (!place) throw new TypeError(`${explain(locator)} is no locator`);
  return place;
}

/**
 * @param {Record<string, any> | undefined} options
 * @returns {Step[]}
 */
function filterSteps(options) {
  /** @type {Record<string, (value: any) => Step>} */
  const filters = {
    hasText: (text) => ({ by: 'has-text', value: textOrPattern(text) }), hasNotText: (text) => ({ by: 'has-not-text', value: textOrPattern(text) }),
    has: (inner) => ({ by: 'has', value: placeOf(inner).target.steps }), hasNot: (inner) => ({ by: 'has-not', value: placeOf(inner).target.steps }),
    visible: (value) => ({ by: 'visible', value: Boolean(value) }),
  };
  checkOptions(options, ...Object.keys(filters));
  return Object.keys(filters).filter((name) => options?.[name] !== undefined).map((name) => filters[name](options?.[name]));
}

/**
 * @param {Place} place
 * @param {string} method
 * @param {unknown[]} args
 */
const nameOf = ({ name }, method, args) => `${name}.${method}(${args.filter((arg) => arg !== undefined).map((arg) => locators.get(/** @type {object} */ (arg))?.name ?? explain(arg)).join(', ')})`;

/**
 * @param {Place} place
 * @param {string} name
 * @param {Step[]} steps
 * @returns {Place}
 */
const narrowed = ({ page, target }, name, steps) => ({ page, name, target: { ...target, steps: [...target.steps, ...steps] } });

/**
 * The methods that a page, a frame locator and a locator share.
 * @param {Place} place
 */
function finders(place) {
  const by = (/** @type {string} */ kind, /** @type {string[]} */ ...known) => (/** @type {unknown} */ value, /** @type {any} */ options) => {
    checkOptions(options, ...known);
    const step = { by: kind, value: textOrPattern(value), options: { ...options, name: options?.name === undefined ? undefined : textOrPattern(options.name) } };
    return createLocator(narrowed(place, nameOf(place, `getBy${kind}`, [value, options]), [step]));
  };
  const stepsOf = (/** @type {unknown} */ selector) => (typeof selector === 'string' ? [{ by: 'locator', value: selector }] : placeOf(selector).target.steps);
  return {
    locator: (/** @type {unknown} */ selector, /** @type {any} */ options) => createLocator(narrowed(place, nameOf(place, 'locator', [selector, options]), [...stepsOf(selector), ...filterSteps(options)])),
    frameLocator: (/** @type {string} */ selector) => createFrameLocator(narrowed(place, nameOf(place, 'frameLocator', [selector]), stepsOf(selector))),
    getByRole: by('Role', 'name', 'exact', 'checked', 'disabled', 'expanded', 'includeHidden', 'level', 'pressed', 'selected'),
    getByText: by('Text', 'exact'), getByLabel: by('Label', 'exact'), getByPlaceholder: by('Placeholder', 'exact'),
    getByTitle: by('Title', 'exact'), getByAltText: by('AltText', 'exact'), getByTestId: by('TestId'),
  };
}

/**
 * @template T
 * @param {Place} place
 * @param {(place: Place) => T} create
 */
function choosers(place, create) {
  const at = (/** @type {string} */ method, /** @type {number} */ index, /** @type {unknown[]} */ ...args) => create(narrowed(place, nameOf(place, method, args), [{ by: 'nth', value: Number(index) }]));
  return { first: () => at('first', 0), last: () => at('last', -1), nth: (/** @type {number} */ index) => at('nth', index, index) };
}

/**
 * @param {Place} place That of the frame's element.
 * @returns {any}
 */
function createFrameLocator(place) {
  const inside = { ...place, target: { frames: [...place.target.frames, place.target.steps], steps: [] } };
  return strictly('frameLocator', { ...finders(inside), ...choosers(place, createFrameLocator) });
}

/** @param {any} given One file or several, each a File or {name, mimeType, buffer}. */
function encodeFiles(given) {
  return encodeStored([given].flat().map((file) => {
    if (file instanceof File) return file;
    if (typeof file?.name !== 'string' || !(file.buffer instanceof Uint8Array)) throw new TypeError('give a File, or {name, mimeType, buffer} with a Uint8Array. A script cannot read a path');
    return new File([file.buffer], file.name, { type: file.mimeType });
  }));
}

/**
 * Runs code in the page's main world.
 * @param {(args: object) => Promise<any>} ask
 * @param {unknown} code
 * @param {unknown} arg
 */
async function evaluation(ask, code, arg) {
  if (typeof code !== 'function' && typeof code !== 'string') throw new TypeError('give a function, or an expression as text');
  const asExpression = (/** @type {string} */ source) => source.replace(/^(async\s+)?(?!(?:async|function)\b)(?=[\w$]+\s*\()/, '$1function '); // a method's source is none
  return decodeStored(await ask({ code: typeof code === 'function' ? asExpression(String(code)) : code, isFunction: typeof code === 'function', arg: await encodeStored(arg) }));
}

/**
 * @param {Place} place
 * @returns {any}
 */
function createLocator(place) {
  const { page, target } = place, { calls } = page;
  const ask = (/** @type {string} */ method, /** @type {object | undefined} */ args = undefined) => calls.attempt({ method, page: page.id, target, args });
  const persist = (/** @type {Patience | undefined} */ options, /** @type {(tries: number) => Promise<Answer>} */ tryOnce) => calls.persist(options, tryOnce, (obstacle) => page.hint(target, obstacle));
  const use = (/** @type {Patience | undefined} */ options, /** @type {string} */ operation, /** @type {unknown} */ args = undefined) => persist(options, () => ask('use', { operation, args }));
  const reader = (/** @type {string} */ operation) => (/** @type {Patience} */ options) => { checkOptions(options); return use(options, operation); };
  const lister = (/** @type {string} */ operation) => () => persist(undefined, () => ask('list', { operation }));
  const state = () => ask('state');
  const pointer = (/** @type {any} */ options, /** @type {object} */ how) => persist(options, (attempt) => ask('pointer', { ...options, ...how, attempt }));
  const clickOptions = ['button', 'modifiers', 'position', 'force', 'delay'];

  /** @param {boolean} wanted */
  const checker = (wanted) => async (/** @type {Patience} */ options) => {
    checkOptions(options, 'position', 'force');
    if (await use(options, 'isChecked') === wanted) return;
    await pointer(options, { clickCount: 1 });
    if ((await ask('use', { operation: 'isChecked' })).value === !wanted) throw new Error('the click did not change its state');
  };

  /** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
  const actions = {
    count: lister('count'), allTextContents: lister('allTextContents'), allInnerTexts: lister('allInnerTexts'),
    textContent: reader('textContent'), innerText: reader('innerText'), inputValue: reader('inputValue'), isEnabled: reader('isEnabled'), isChecked: reader('isChecked'),
    scrollIntoViewIfNeeded: reader('scrollIntoView'), focus: reader('focus'), check: checker(true), uncheck: checker(false),
    all: async () => Array.from({ length: await lister('count')() }, (_, index) => locator.nth(index)),
    getAttribute(name, options) { checkOptions(options); return use(options, 'getAttribute', String(name)); },
    async isVisible(options) { checkOptions(options); return (await persist(options, state)).state === 'visible'; },
    async isHidden(options) { return !await actions.isVisible(options); },
    async waitFor(options) {
      checkOptions(options, 'state');
      const states = { visible: ['visible'], hidden: ['hidden', 'detached'], attached: ['visible', 'hidden'], detached: ['detached'] };
      const wanted = Reflect.get(states, options?.state ?? 'visible');
      if (!Array.isArray(wanted)) throw new TypeError(`${explain(options.state)} is no state: choose from ${Object.keys(states).join(', ')}`);
      await persist(options, async () => {
        const { value, obstacle } = await state();
        return { obstacle: obstacle ?? (wanted.includes(value.state) ? '' : value.why) };
      });
    },
    click(options) { checkOptions(options, 'clickCount', ...clickOptions); return pointer(options, { clickCount: options?.clickCount ?? 1 }); },
    dblclick(options) { checkOptions(options, ...clickOptions); return pointer(options, { clickCount: 2 }); },
    hover(options) { checkOptions(options, 'modifiers', 'position', 'force'); return pointer(options, { clickCount: 0 }); },
    dragTo(other, options) {
      checkOptions(options, 'sourcePosition', 'targetPosition', 'force');
      const to = placeOf(other).target;
      return persist(options, (attempt) => ask('drag', { ...options, to, attempt }));
    },
    fill(text, options) {
      checkOptions(options);
      if (typeof text !== 'string' && !(target.lenient && typeof text === 'number')) throw new TypeError(`the text is ${text === null ? 'null' : typeof text}: give a string`);
      return persist(options, () => ask('fill', { text: String(text), choosing: target.lenient }));
    },
    clear: (options) => actions.fill('', options),
    press(key, options) { checkOptions(options, 'delay'); return persist(options, () => ask('keys', { key: String(key), delay: options?.delay })); },
    pressSequentially(text, options) { checkOptions(options, 'delay'); return persist(options, () => ask('keys', { text: String(text), delay: options?.delay })); },
    selectOption(values, options) {
      checkOptions(options);
      const wanted = [values ?? []].flat().map((value) => (typeof value === 'string' ? { valueOrLabel: value } : value));
      for (const option of wanted) checkOptions(option, 'valueOrLabel', 'value', 'label', 'index');
      return use(options, 'selectOption', wanted);
    },
    async setInputFiles(files, options) { checkOptions(options); await use(options, 'setInputFiles', await encodeFiles(files)); },
    evaluate(code, arg, options) { checkOptions(options); return evaluation((args) => persist(options, () => ask('evaluate', args)), code, arg); },
    evaluateAll: (code, arg) => evaluation((args) => persist(undefined, () => ask('evaluate', { ...args, all: true })), code, arg),
  };

  // What is typed may be a password, and stays out of steps and errors.
  const shown = (/** @type {string} */ method, /** @type {unknown[]} */ args) => (/^(fill|pressSequentially|setInputFiles|evaluate)/.test(method) ? [] : args);
  const steps = Object.entries(actions).map(([method, action]) => [method, (/** @type {unknown[]} */ ...args) => calls.step(target.lenient ? place.name : nameOf(place, method, shown(method, args)), () => action(...args))]);
  const locator = strictly('locator', {
    ...finders(place), ...choosers(place, createLocator), ...Object.fromEntries(steps), toString: () => place.name,
    filter: (/** @type {any} */ options) => createLocator(narrowed(place, nameOf(place, 'filter', [options]), filterSteps(options))),
    contentFrame: () => createFrameLocator({ ...place, name: nameOf(place, 'contentFrame', []) }),
  });
  locators.set(locator, { ...place, ask });
  return locator;
}
