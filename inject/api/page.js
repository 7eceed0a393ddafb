/* exported matchesURL, openPages, pageLinks */
/* global checkOptions, encodeFiles, evaluation, explain, finders, parse, parseKeepingDigits, strictly */

/** What expect knows of a page. @type {WeakMap<object, PageLink>} */
const pageLinks = new WeakMap();

/**
 * In a glob, * stops at a slash, ** does not, and {a,b} is a choice.
 * @param {string} glob
 */
function globPattern(glob) {
  /** @type {Record<string, string>} */
  const meanings = { '/**/': '/(?:.*/)?', '**': '.*', '*': '[^/]*' };
  const escaped = (/** @type {string} */ text) => text.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&');
  const translate = (/** @type {string} */ text) => text.replace(/\\.|\/\*\*\/|\*\*?|[^]/g, (part) => meanings[part] ?? escaped(part.at(-1) ?? ''));
  return new RegExp(`^${glob.split(/\{(.*?)\}/).map((part, i) => (i % 2 ? `(?:${part.split(',').map(translate).join('|')})` : translate(part))).join('')}$`);
}

/**
 * @param {unknown} wanted A glob, a regular expression, or a function of a URL.
 * @param {string} address
 */
function matchesURL(wanted, address) {
  if (typeof wanted === 'function') return wanted(new URL(address));
  if (wanted instanceof RegExp) return address.search(wanted) >= 0;
  if (typeof wanted !== 'string') throw new TypeError(`${explain(wanted)} is no glob, regular expression or function`);
  return globPattern(wanted).test(address) || URL.parse(wanted)?.href === address;
}

/**
 * The task's page and its pop-ups. The runner tells of what happens in them: see PageEvent in messages.go.
 * @param {Calls} calls
 * @param {boolean} driving Whether the script runs outside the page.
 */
function openPages(calls, driving) {
  /** @type {Map<string, ReturnType<typeof createPage>>} */
  const pages = new Map();
  let declined = '';

  /**
   * @param {string} id
   * @param {any} event
   */
  function createResponse(id, { request, url, status }) {
    const text = () => calls.persist(undefined, () => calls.attempt({ method: 'body', page: id, args: { request } }));
    return strictly('response', { url: () => url, status: () => status, ok: () => status >= 200 && status < 300, text, json: async () => parseKeepingDigits(await text()) });
  }

  /**
   * @param {string} id Empty for the task's own page.
   * @param {string} address
   */
  function createPage(id, address) {
    const name = id ? 'popup' : 'page';
    /** @type {Record<string, Set<{listener: Function, once?: boolean}>>} */
    const listeners = { dialog: new Set(), response: new Set(), download: new Set(), popup: new Set(), filechooser: new Set() };
    const state = { address, response: /** @type {unknown} */ (null), closed: false };
    const ask = (/** @type {string} */ method, /** @type {object | undefined} */ args = undefined) => calls.attempt({ method, page: id, args });
    const persist = (/** @type {string} */ method, /** @type {object | undefined} */ args = undefined) => calls.persist(undefined, () => ask(method, args));

    /** @type {PageLink} */
    const link = {
      calls, id,
      async hint(target, obstacle) {
        const inFrame = obstacle.includes('no element matches') && (await calls.attempt({ method: 'whereElse', page: id, target }).catch(() => undefined))?.value;
        const popup = !id && [...pages].findLast(([other, { state: { closed } }]) => other && !closed)?.[1];
        let told = obstacle;
        if (inFrame) told = `${told}. It is inside the frame ${inFrame}: use frameLocator`;
        if (popup) told = `${told}. A new tab has opened, at ${popup.state.address}: get it with waitForEvent('popup')`;
        return declined ? `${told}. Before that, the page's question was declined: ${declined}` : told;
      },
    };

    /**
     * @param {string} event
     * @param {Function} listener
     * @param {boolean} [once]
     */
    function listen(event, listener, once) {
      if (!Object.hasOwn(listeners, event)) throw new TypeError(`the event ${event} is not implemented. These are: ${Object.keys(listeners).join(', ')}`);
      const entry = { listener, once };
      listeners[event].add(entry);
      return () => listeners[event].delete(entry);
    }

    /**
     * @param {string} event
     * @param {unknown} subject
     * @returns {boolean} Whether anybody listened.
     */
    function emit(event, subject) {
      const entries = [...listeners[event]];
      for (const entry of entries) {
        if (entry.once) listeners[event].delete(entry);
        (async () => entry.listener(subject))(); // an error in it is a rejection of the script's
      }
      return entries.length > 0;
    }

    /**
     * @param {string} event
     * @param {(subject: any) => unknown} test
     * @param {Patience} [options]
     */
    function awaitEvent(event, test, options) {
      let stop = () => false, lastAddress = '';
      const heard = new Promise((done, fail) => {
        stop = listen(event, async (/** @type {any} */ subject) => {
          if (event === 'response') lastAddress = subject.url();
          try { if (await test(subject)) done(subject); } catch (error) { fail(/** @type {Error} */ (error)); }
        });
      });
      return calls.within(options, heard, () => (lastAddress ? `no response matched, and the last was from ${lastAddress.slice(0, 300)}. A glob must match the whole address` : `no such ${event} came`)).finally(stop);
    }

    /**
     * @param {Patience | undefined} options
     * @param {string} [wanted]
     */
    function awaitLoad(options, wanted = 'load') {
      /** @type {Record<string, string[]>} */
      const states = { load: ['complete'], domcontentloaded: ['interactive', 'complete'], commit: ['loading', 'interactive', 'complete'], networkidle: ['idle'] };
      if (!Object.hasOwn(states, wanted)) throw new TypeError(`the load state ${wanted} is not implemented. These are: ${Object.keys(states).join(', ')}`);
      return calls.persist(options, async () => {
        const { value = [], obstacle } = await ask('loadStates');
        return { obstacle: obstacle ?? (states[wanted].some((reached) => value.includes(reached)) ? '' : `the page has not reached the state ${wanted}`) };
      });
    }

    /** @param {string} method */
    const navigator = (method) => async (/** @type {any} */ options, /** @type {string} */ url) => {
      if (!driving && !id) throw new Error('this would end a script in page mode: use driver mode, or Feedwright.nextPage');
      checkOptions(options, 'waitUntil');
      state.response = null;
      await calls.within(options, ask(method, { url }), () => 'the site did not answer');
      await awaitLoad(options, options?.waitUntil);
      return state.response;
    };

    /** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
    const actions = {
      title: async () => (await persist('page')).title,
      evaluate: (code, arg) => evaluation((args) => persist('evaluate', args), code, arg),
      setViewportSize: (size) => persist('viewport', size),
      waitForTimeout: (ms) => calls.sleep(ms),
      waitForResponse(wanted, options) {
        checkOptions(options);
        return awaitEvent('response', typeof wanted === 'function' ? wanted : (response) => matchesURL(wanted, response.url()), options);
      },
      waitForEvent(event, options) {
        const given = typeof options === 'function' ? { predicate: options } : options;
        checkOptions(given, 'predicate');
        return awaitEvent(event, given?.predicate ?? (() => true), given);
      },
      goto: (url, options) => navigator('goto')(options, URL.parse(url, state.address)?.href ?? url),
      reload: (options) => navigator('reload')(options, ''),
      goBack: (options) => navigator('back')(options, ''),
      async waitForURL(wanted, options) {
        checkOptions(options, 'waitUntil');
        await calls.persist(options, async () => ({ obstacle: matchesURL(wanted, page.url()) ? '' : `the address is ${page.url()}` }));
        await awaitLoad(options, options?.waitUntil);
      },
      waitForLoadState(wanted, options) { checkOptions(options); return awaitLoad(options, wanted); },
      close: async () => { await ask('close'); state.closed = true; },
    };
    const asStep = (/** @type {string} */ method, /** @type {(...args: any[]) => Promise<unknown>} */ action, shows = true) => (/** @type {unknown[]} */ ...args) =>
      calls.step(`${name}.${method}(${shows && args.length > 0 ? explain(args[0]) : ''})`, () => action(...args));
    const keys = (/** @type {string} */ what) => (/** @type {unknown} */ value, /** @type {any} */ options) => {
      checkOptions(options, 'delay');
      return persist('keys', { [what]: String(value), delay: options?.delay });
    };

    /** @type {any} */
    const page = strictly(name, {
      ...finders({ page: link, target: { frames: [], steps: [] }, name }),
      ...Object.fromEntries(Object.entries(actions).map(([method, action]) => [method, asStep(method, action, method !== 'evaluate')])),
      url: () => (driving || id ? state.address : location.href),
      isClosed: () => state.closed,
      keyboard: strictly(`${name}.keyboard`, { press: asStep('keyboard.press', keys('key')), type: asStep('keyboard.type', keys('text'), false) }),
      mouse: strictly(`${name}.mouse`, { wheel: asStep('mouse.wheel', (deltaX, deltaY) => persist('wheel', { deltaX, deltaY })) }),
      on: (/** @type {string} */ event, /** @type {Function} */ listener) => { listen(event, listener); return page; },
      once: (/** @type {string} */ event, /** @type {Function} */ listener) => { listen(event, listener, true); return page; },
      off(/** @type {string} */ event, /** @type {Function} */ listener) {
        for (const entry of listeners[event] ?? []) if (entry.listener === listener) listeners[event].delete(entry);
        return page;
      },
    });
    pageLinks.set(page, link);
    return { page, link, state, emit, ask };
  }

  /**
   * @param {ReturnType<typeof createPage>} source
   * @param {any} event
   * @param {(accept: boolean, text: string) => unknown} reply
   */
  function emitDialog(source, { dialog, message, text: suggested }, reply) {
    const close = async (/** @type {boolean} */ accept, text = '') => {
      if (!accept && dialog !== 'alert') declined = explain(message);
      await reply(accept, String(text ?? ''));
    };
    return source.emit('dialog', strictly('dialog', {
      type: () => dialog, message: () => message, defaultValue: () => suggested ?? '', accept: (/** @type {string} */ text) => close(true, text), dismiss: () => close(false),
    }));
  }

  /** @param {string} json */
  function receive(json) {
    const event = parse(json), source = pages.get(event.page);
    if (!source) return;
    const { request } = event;
    if (event.kind === 'navigated') source.state.address = event.url;
    if (event.kind === 'closed') source.state.closed = true;
    if (event.kind === 'declined') declined = explain(event.message);
    if (event.kind === 'download') source.emit('download', strictly('download', { suggestedFilename: () => event.text, url: () => event.url }));
    if (event.kind === 'popup') {
      pages.set(event.text, createPage(event.text, event.url));
      source.emit('popup', pages.get(event.text)?.page);
    }
    if (event.kind === 'response' || event.kind === 'document') {
      const response = createResponse(event.page, event);
      if (event.kind === 'document') source.state.response = response;
      source.emit('response', response);
    }
    if (event.kind === 'filechooser') {
      const setFiles = (/** @type {unknown} */ files) => calls.step('fileChooser.setFiles()', async () => { await source.ask('chooseFiles', { request, files: await encodeFiles(files) }); });
      source.emit('filechooser', strictly('fileChooser', { setFiles }));
    }
    if (event.kind === 'dialog' && !emitDialog(source, event, (accept, text) => source.ask('dialog', { request, accept, text }))) source.ask('dialog', { request, unheard: true });
  }

  const own = createPage('', 'about:blank');
  pages.set('', own);
  return { page: own.page, link: own.link, receive, askListeners: (/** @type {any} */ event, /** @type {(accept: boolean, text: string) => unknown} */ reply) => emitDialog(own, event, reply) };
}
