/* exported createAgent */
/* global Obstacle, aim, elementOperations, ivya, label, listOperations, nextFrame, requireNo, throughFrame, whyHidden, whyMissed */

/**
 * One call of a locator's chain, such as getByRole or nth.
 * @typedef {{by: string, value?: any, options?: Record<string, any>}} Step
 */

/**
 * The runner's helper in one document. It lives in a world of its own, which neither the page nor the script can reach.
 * See agent.go for how it is called.
 */
function createAgent() {
  const engine = ivya.Ivya.create({ browser: 'chromium', testIdAttribute: 'data-testid', exact: false });
  /** The elements of the latest calls, by their handles. @type {Map<number, any>} */
  const held = new Map();
  const noCaret = new CSSStyleSheet();
  /** @type {string[]} */
  const downloads = [];
  let lastHandle = 0, dragging = false;
  Reflect.get(globalThis, 'navigation')?.addEventListener?.('navigate', (/** @type {any} */ event) => {
    if (event.isTrusted && event.downloadRequest !== null) downloads.push(event.destination.url.split('#')[0].slice(0, 200));
  });
  addEventListener('dragstart', (event) => setTimeout(() => { dragging = !event.defaultPrevented; }), true);

  const text = (/** @type {any} */ value) => (value?.source === undefined ? value : new RegExp(value.source, value.flags));

  /**
   * @param {Step[]} steps
   * @returns {string}
   */
  function selectorOf(steps) {
    return steps.map(({ by, value, options = {} }) => {
      if (by === 'locator') return value;
      if (by === 'nth' || by === 'visible') return `${by}=${value}`;
      if (by === 'has' || by === 'has-not') return `internal:${by}=${JSON.stringify(selectorOf(value))}`;
      if (by === 'has-text' || by === 'has-not-text') return ivya.getByTextSelector(text(value)).replace(':text=', `:${by}=`);
      if (by === 'TestId') return ivya.getByTestIdSelector('data-testid', text(value));
      return ivya[`getBy${by}Selector`](text(value), { ...options, name: text(options.name) });
    }).join(' >> ');
  }

  /**
   * @param {Step[]} steps
   * @returns {Element[]}
   */
  const findAll = (steps) => engine.querySelectorAll(engine.parseSelector(selectorOf(steps)), document);

  /**
   * @param {{steps: Step[], lenient?: boolean}} query A lenient one stands for its first visible match.
   * @returns {Element | undefined}
   */
  function findOne({ steps, lenient }) {
    const found = findAll(steps);
    if (lenient) return found.find((element) => !whyHidden(element)) ?? found[0];
    if (found.length <= 1) return found[0];
    const shown = found.slice(0, 5).map((element) => `${label(element)} ${JSON.stringify(element.textContent?.trim().replace(/\s+/g, ' ').slice(0, 40))}`);
    throw new Error(`strict mode violation: ${found.length} elements match (${shown.join(', ')}). Narrow the locator with filter, or choose one with first or nth`);
  }

  /** @param {unknown} value */
  function hold(value) {
    held.delete(lastHandle - 100);
    held.set(++lastHandle, value);
    return lastHandle;
  }

  /** @type {Record<string, (args: any) => unknown>} */
  const calls = {
    find(query) {
      const element = findOne(query);
      requireNo(element ? '' : 'no element matches');
      return hold(element);
    },
    findAll: ({ steps }) => hold(findAll(steps)),
    root: () => hold(document.documentElement),
    state(query) {
      const element = findOne(query);
      if (!element) return { state: 'detached', why: 'no element matches' };
      return whyHidden(element) ? { state: 'hidden', why: whyHidden(element) } : { state: 'visible', why: `${label(element)} is visible` };
    },
    list: ({ steps, operation }) => listOperations[operation](findAll(steps)),
    use: ({ handle, operation, args }) => elementOperations[operation](held.get(handle), args),
    page: () => ({ title: document.title, readyState: document.readyState, scrollX, scrollY }),
    refresh: () => document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '',

    async aim({ handle, ...how }) {
      const element = held.get(handle), point = await aim(element, how);
      requireNo(typeof point === 'string' ? point : '');
      return { point, link: element.closest('a')?.href };
    },
    /** The pointer's arrival may itself move or cover the element. */
    confirm({ handle, point, force }) {
      requireNo(whyMissed(held.get(handle), point, force));
      // The browser routes input by the last picture that it drew, which may not show this frame yet.
      requireNo(window === top || document.documentElement.matches(':hover') ? '' : 'the pointer does not reach the frame');
    },
    throughFrame({ handle, point, mustReach }) {
      const outer = throughFrame(held.get(handle), point, mustReach);
      requireNo(typeof outer === 'string' ? outer : '');
      return outer;
    },
    /** The handle of the frame that has the focus, or 0. */
    focusedFrame() {
      let focused = document.activeElement;
      while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
      return focused?.matches('iframe, frame, object, embed') ? hold(focused) : 0;
    },
    async dragBegan() {
      await nextFrame();
      await new Promise((done) => setTimeout(done));
      return [dragging, dragging = false][0];
    },
    /** Gives the page its time to react to input, and lists the downloads that it has asked for. */
    async awaitReaction({ ms }) {
      await new Promise((done) => setTimeout(done, ms));
      return downloads.splice(0);
    },
    /** Scrolls through the page, so that it loads what it shows only in view, and returns its size. */
    async showWholePage({ maxHeight }) {
      const page = document.scrollingElement ?? document.documentElement, [left, start] = [scrollX, scrollY];
      for (let y = 0; y < Math.min(page.scrollHeight, maxHeight) && page.scrollHeight > innerHeight; y += innerHeight) {
        scrollTo({ top: y, behavior: 'instant' });
        await nextFrame();
        await nextFrame();
      }
      scrollTo({ left, top: start, behavior: 'instant' });
      const images = /** @type {HTMLImageElement[]} */ (findAll([{ by: 'locator', value: 'img' }])).filter((image) => image.checkVisibility());
      for (const image of images) if (!image.complete) image.loading = 'eager';
      await Promise.race([Promise.allSettled(images.map((image) => image.decode())), new Promise((done) => setTimeout(done, 5000))]);
      return { width: page.scrollWidth, height: page.scrollHeight };
    },
    /** Makes two pictures of one page alike: fonts are there, animations are over, and no caret blinks. */
    async holdStill() {
      await document.fonts.ready;
      /** @type {(Document | ShadowRoot)[]} */
      const roots = [document];
      for (const root of roots) {
        for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
        for (const animation of root.getAnimations()) {
          if (animation.playbackRate !== 0) animation[Number.isFinite(animation.effect?.getComputedTiming().endTime) ? 'finish' : 'cancel']();
        }
      }
      if (document.adoptedStyleSheets.includes(noCaret)) return;
      noCaret.replaceSync('* { caret-color: transparent !important }');
      document.adoptedStyleSheets.push(noCaret);
    },
  };

  return {
    held: (/** @type {number} */ handle) => held.get(handle),
    hold,
    /**
     * @param {string} approved The address that the runner has checked. At any other, nothing is done.
     * @param {string} name
     * @param {unknown} args
     */
    async call(approved, name, args) {
      if (location.href !== approved) return { address: location.href, origin };
      try {
        return { value: await calls[name](args) };
      } catch (error) {
        return { [error instanceof Obstacle ? 'obstacle' : 'error']: /** @type {Error} */ (error).message };
      }
    },
  };
}
