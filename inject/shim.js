/* exported createShim */
/* global describeError, encodeResult, markForWiping, openActions, openBridge, openFetch, openJournal, parse, wipeIfMarked */

/**
 * @typedef {object} Setup See Setup in messages.go.
 * @property {string} binding
 * @property {string} token
 * @property {string} mark
 * @property {boolean} global
 * @property {boolean} sandbox
 * @property {number} maxSize
 * @property {number} keptLines
 * @property {Record<string, string>} script
 */

/**
 * Given the names that a script sees, returns the scope of its libraries. Calling that runs
 * them, and hands over the script's own code.
 * @typedef {(...names: unknown[]) => (deliver: (main: () => Promise<unknown>) => void) => void} Program
 */

/** Returns what the runner calls. Only the runner holds a reference to it. */
function createShim() {
  /** @type {Setup} */
  let setup;
  /** @type {Send} */
  let send;
  /** @type {ReturnType<typeof openJournal>} */
  let journal;
  /** @type {ReturnType<typeof openFetch>} */
  let network;
  /** @type {ReturnType<typeof openActions> | undefined} */
  let actions;
  /** @type {((task: unknown) => unknown) | undefined} */
  let handler;

  /**
   * @param {string} command
   * @param {string} text
   */
  function finish(command, text) {
    journal.flush();
    send(command, text);
  }

  /** @param {unknown} candidate */
  function onTask(candidate) {
    if (typeof candidate !== 'function') throw new TypeError('SellerFeeds.onTask takes a function: SellerFeeds.onTask(async (task) => { … })');
    handler = /** @type {(task: unknown) => unknown} */ (candidate);
    send('ready');
  }

  /** @param {any} error */
  function logUncaught(error) {
    if (String(error?.stack).includes('feedwright-script')) journal.log('uncaught error', error);
  }

  /**
   * @param {Setup} given
   * @param {Program} program
   */
  async function load(given, program) {
    setup = given;
    send = openBridge(setup.binding, setup.token);
    journal = openJournal(send, setup.keptLines);
    network = openFetch(send, setup.maxSize);
    wipeIfMarked(setup.mark); // the browser may skip its own wipe in a page without scripts
    addEventListener('error', (event) => logUncaught(event.error));
    addEventListener('unhandledrejection', (event) => logUncaught(event.reason));

    const SellerFeeds = { onTask, fetch: network.fetch, log: journal.log, emit: journal.emit };
    actions = setup.sandbox ? undefined : openActions(send);
    if (setup.global) Object.assign(globalThis, { SellerFeeds }, actions && { Feedwright: actions.Feedwright });
    if (setup.sandbox) {
      for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(globalThis, name);
      Reflect.set(globalThis, 'chrome', undefined);
    }
    try {
      /** @type {(() => Promise<unknown>) | undefined} */
      let main;
      program(SellerFeeds, actions?.Feedwright, globalThis, { script: setup.script, scriptHandler: 'Feedwright' }).call(globalThis, (code) => { main = code; });
      await main?.call(globalThis);
    } catch (error) {
      finish(handler ? 'stumbled' : 'threw', describeError(error));
    }
  }

  /** @param {string} task In JSON. */
  async function start(task) {
    let value;
    try {
      value = await handler?.(parse(task));
      journal.flush();
      if (await actions?.turnPage(value)) return;
    } catch (error) {
      finish('threw', describeError(error));
      return;
    }
    try {
      const { json, warnings } = encodeResult(value, setup.maxSize);
      for (const warning of warnings) send('warning', warning);
      finish('returned', json);
    } catch (error) {
      finish('unencodable', describeError(error));
    }
  }

  return {
    load,
    start,
    /** @type {ReturnType<typeof openFetch>['receive']} */
    receive: (id, part, head) => network.receive(id, part, head),
    answer: (/** @type {number} */ id, /** @type {string} */ error) => actions?.answer(id, error),
    retire: (/** @type {string} */ nextUrl) => markForWiping(setup.mark, nextUrl),
  };
}
