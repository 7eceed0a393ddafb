/* exported openActions */
/* global clickPoint, findElement, nextFrame, stringify, whyHidden, whyNotClickable, whyNotEditable */

/** @typedef {{timeout?: number}} Patience */

/**
 * The Feedwright global. The page's half waits and aims; the runner sends the real input.
 * @param {Send} send
 * @param {ReturnType<typeof openWork>} work
 */
function openActions(send, work) {
  const defaultTimeout = 10_000;
  const maxStateLength = 16 << 20;
  /** @type {Map<number, (error: string) => void>} */
  const waiting = new Map();
  /** @type {WeakMap<object, {state: string | undefined, action: () => unknown}>} */
  const turns = new WeakMap();
  let lastId = 0, unreturnedTurn = false;

  /** @param {object} action See Action in messages.go. */
  async function ask(action) {
    const error = await new Promise((settle) => {
      waiting.set(++lastId, settle);
      send('act', stringify({ id: lastId, ...action }));
    });
    if (error) throw new Error(error);
  }

  /**
   * @param {number} id
   * @param {string} error
   */
  function answer(id, error) {
    waiting.get(id)?.(error);
    waiting.delete(id);
  }

  /**
   * Tries attempt on the selector's element, found anew each time, until it names no obstacle.
   * @param {string} selector
   * @param {Patience | undefined} patience
   * @param {(element: Element) => string | Promise<string>} attempt
   */
  async function persist(selector, patience, attempt) {
    const timeout = Number(patience?.timeout ?? defaultTimeout), deadline = performance.now() + timeout;
    for (let pause = 10; ; pause = Math.min(2 * pause, 100)) {
      const element = findElement(selector);
      const obstacle = element ? await attempt(element) : 'no element matches';
      if (element && !obstacle) return element;
      if (!(performance.now() < deadline)) throw new Error(`gave up after ${timeout} ms: ${obstacle}`);
      await new Promise((done) => setTimeout(done, pause));
    }
  }

  /**
   * Names the call in its error, and among the task's steps.
   * @template {unknown[]} A, R
   * @param {(...args: A) => Promise<R>} action
   * @returns {(...args: A) => Promise<R>}
   */
  const step = (action) => async (...args) => {
    const call = `Feedwright.${action.name}(${stringify(String(args[0]))})`;
    send('step', call);
    try {
      return await work.track('write', call, () => action(...args));
    } catch (cause) {
      throw new Error(`${call}: ${/** @type {Error} */ (cause).message}`, { cause });
    }
  };

  /**
   * @param {string} selector
   * @param {Patience} [patience]
   */
  function waitFor(selector, patience) {
    return persist(selector, patience, whyHidden);
  }

  /**
   * @param {string} selector
   * @param {Patience} [patience]
   */
  async function click(selector, patience) {
    await persist(selector, patience, async (element) => {
      if (whyNotClickable(element, clickPoint(element))) element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      await nextFrame();
      const point = clickPoint(element);
      const obstacle = whyNotClickable(element, point);
      if (obstacle) return obstacle;
      // The pointer's arrival may itself move or cover the element.
      await Promise.all([ask({ kind: 'move', ...point }), nextFrame()]);
      const lateObstacle = stringify(clickPoint(element)) === stringify(point) ? whyNotClickable(element, point) : 'it keeps moving';
      if (!lateObstacle) await ask({ kind: 'click', ...point });
      return lateObstacle;
    });
  }

  /**
   * @param {string} selector
   * @param {string | number} text
   * @param {Patience} [patience]
   */
  async function fill(selector, text, patience) {
    if (typeof text !== 'string' && typeof text !== 'number') throw new TypeError(`the text is ${text === null ? 'null' : typeof text}: give a string`);
    await persist(selector, patience, async (found) => {
      const element = /** @type {HTMLElement} */ ((found instanceof HTMLLabelElement && found.control) || found);
      const obstacle = whyNotEditable(element);
      if (obstacle) return obstacle;
      element.focus();
      if (element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && /^(date|time|month|week|color|range)/.test(element.type))) {
        return pick(element, String(text));
      }
      // Chrome would drop the letters, and leave another number or none.
      if (element instanceof HTMLInputElement && element.type === 'number' && !/^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)?$/i.test(String(text).normalize('NFKC').trim())) {
        throw new Error('an input of type number takes only a number, such as 1200.5');
      }
      if (!element.matches(':focus') && !element.closest('[contenteditable]:focus')) return 'it does not keep the focus';
      if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
      else getSelection()?.selectAllChildren(element);
      await ask(text === '' ? { kind: 'press', text: 'Delete' } : { kind: 'type', text: String(text) });
      return '';
    });
  }

  /** @param {string} key */
  function press(key) {
    return ask({ kind: 'press', text: String(key) });
  }

  /**
   * @param {string} name
   * @param {Patience & {selector?: string, fullPage?: boolean}} [options]
   */
  async function screenshot(name, options) {
    let area;
    if (options?.selector) {
      const { x, y, width, height } = (await waitFor(options.selector, options)).getBoundingClientRect();
      area = { x: x + scrollX, y: y + scrollY, width, height };
    } else if (options?.fullPage) {
      const page = document.scrollingElement ?? document.documentElement;
      area = { x: 0, y: 0, width: page.scrollWidth, height: page.scrollHeight };
    }
    await ask({ kind: 'screenshot', text: String(name ?? 'screenshot'), ...area });
  }

  /**
   * @param {unknown} state
   * @param {() => unknown} action
   */
  function nextPage(state, action) {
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
    await ask({ kind: 'next', text: turn.state });
    await turn.action();
    await ask({ kind: 'acted' });
    return true;
  }

  const Feedwright = { waitFor: step(waitFor), click: step(click), fill: step(fill), press: step(press), screenshot: step(screenshot), nextPage };
  return { Feedwright, answer, turnPage };
}

/**
 * Sets a control whose value is chosen in a window of the browser's own, where no input reaches.
 * @param {HTMLSelectElement | HTMLInputElement} control
 * @param {string} text
 */
function pick(control, text) {
  const value = control instanceof HTMLSelectElement ? [...control.options].find((option) => option.value === text || option.label === text)?.value : text;
  if (value === undefined) return 'it has no such option';
  // Through the prototype, past the setter with which a framework tells its own changes from a person's.
  Reflect.set(Object.getPrototypeOf(control), 'value', value, control);
  if (control.value !== value) throw new Error(`an input of type ${control.type} does not take that value`);
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return '';
}
