/* exported openFeedwright */
/* global checkOptions, createLocator, expect, locators, openCalls, openPages, parse, strictly, stringify */

/**
 * The Feedwright global. Its short calls are those of a locator that stands for its first visible match.
 * @param {Send} send
 * @param {ReturnType<typeof openWork>} work
 * @param {Setup} setup
 */
function openFeedwright(send, work, setup) {
  const maxStateLength = 16 << 20;
  const calls = openCalls(send, work), pages = openPages(calls, setup.sandbox);
  /** @type {WeakMap<object, {state: string | undefined, action: () => unknown}>} */
  const turns = new WeakMap();
  let unreturnedTurn = false;

  /**
   * @param {string} call
   * @param {unknown} selector
   */
  const firstVisible = (call, selector) => createLocator({
    page: pages.link, name: `Feedwright.${call}(${stringify(String(selector))})`, target: { frames: [], steps: [{ by: 'locator', value: String(selector) }], lenient: true },
  });

  /** Here a time-out of 0 means one try. @param {any} options */
  const oneTryForZero = (options) => (options?.timeout === 0 ? { ...options, timeout: Number.MIN_VALUE } : options);

  /**
   * @param {string} selector
   * @param {Patience & {state?: string}} [options]
   */
  function waitFor(selector, options) {
    const locator = firstVisible('waitFor', selector);
    return work.track('busy', 'waitFor', async () => {
      await locator.waitFor(oneTryForZero(options));
      if (setup.sandbox) return locator;
      return /^(hidden|detached)$/.test(options?.state ?? '') ? undefined : (await locators.get(locator)?.ask('element'))?.value;
    });
  }

  /**
   * @param {string} name
   * @param {Patience & {selector?: string, fullPage?: boolean}} [options]
   */
  const screenshot = (name, options) => calls.step(`Feedwright.screenshot(${stringify(String(name))})`, async () => {
    checkOptions(options, 'selector', 'fullPage');
    const target = options?.selector ? locators.get(firstVisible('screenshot', options.selector))?.target : undefined;
    await calls.persist(oneTryForZero(options), () => calls.attempt({ method: 'screenshot', target, args: { name: String(name ?? 'screenshot'), fullPage: options?.fullPage } }));
  });

  /**
   * @param {unknown} state
   * @param {() => unknown} action
   */
  function nextPage(state, action) {
    if (setup.sandbox) throw new TypeError('Feedwright.nextPage is for page mode. In driver mode the handler goes on after a navigation');
    if (typeof action !== 'function') throw new TypeError('Feedwright.nextPage takes a function, so that the page leaves only when the runner is ready: () => Feedwright.click(…)');
    const turn = Object.freeze({});
    const json = stringify(state);
    if (json?.length > maxStateLength) throw new RangeError(`Feedwright.nextPage: the state is larger than the limit of ${maxStateLength >> 20} MiB`);
    turns.set(turn, { state: json, action });
    unreturnedTurn = true;
    return turn;
  }

  /**
   * Goes to the next page, if that is what the handler's value asks for.
   * @param {any} value
   */
  async function turnPage(value) {
    const turn = turns.get(value);
    if (!turn && unreturnedTurn) throw new Error('the handler called Feedwright.nextPage and did not return it: write "return Feedwright.nextPage(…)"');
    if (!turn) return false;
    send('step', 'Feedwright.nextPage');
    work.startReporting(); // the runner answers when nothing is left running
    await calls.attempt({ state: turn.state }, 'turn');
    await turn.action();
    send('acted');
    return true;
  }

  // A dialog stops the page, and with it a script in that page. So the page's confirm asks the script first: see dialogs.js.
  if (setup.dialogEvent) {
    addEventListener(setup.dialogEvent, (event) => {
      const question = parse(/** @type {CustomEvent} */ (event).detail);
      let answered = false;
      const listened = pages.askListeners(question, (accept, text) => {
        answered = true;
        dispatchEvent(new CustomEvent(`${setup.dialogEvent}-answer`, { detail: stringify({ accept, text }) }));
        send('answered', stringify({ type: String(question.dialog), message: String(question.message), accepted: accept }));
      });
      if (listened && !answered) send('warning', 'a dialog listener did not answer at once. In page mode, call accept or dismiss before any await');
    });
  }

  const Feedwright = {
    page: pages.page, expect: strictly('expect', expect), waitFor, screenshot, nextPage,
    click: (/** @type {string} */ selector, /** @type {object} */ options) => firstVisible('click', selector).click(oneTryForZero(options)),
    fill: (/** @type {string} */ selector, /** @type {string} */ text, /** @type {object} */ options) => firstVisible('fill', selector).fill(text, oneTryForZero(options)),
    press: (/** @type {string} */ key, /** @type {object} */ options) => pages.page.keyboard.press(key, options),
  };
  return { Feedwright, answer: calls.answer, receive: pages.receive, turnPage };
}
