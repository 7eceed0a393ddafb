/* exported createShim */
/* global describeError, easePagePolicy, encodeResult, endPage, evaluate, fromBase64, markForWiping, openBridge, openCallers, openFetch, openInput, openJournal, openWork,
   parseKeepingDigits, watchPlatform, wipeIfMarked */

/**
 * @typedef {object} Setup See Setup in messages.go.
 * @property {string} binding
 * @property {string} token
 * @property {string} mark
 * @property {boolean} global
 * @property {boolean} sandbox
 * @property {boolean} mainWorld
 * @property {string} policyLimit
 * @property {string} policies
 * @property {string} dialogEvent
 * @property {number} maxSize
 * @property {number} keptLines
 * @property {Record<string, string>} script
 * @property {ManagerSetup} [manager]
 */

/**
 * Given the names that a script sees, returns the scope of its libraries. Calling that runs
 * them, and hands over the script's own code.
 * @typedef {(...names: unknown[]) => (deliver: (main: () => Promise<unknown>) => void) => void} Program
 */

/**
 * Returns what the runner calls. Only the runner holds a reference to it.
 * @param {typeof openFeedwright} [openActions] Missing for a script that does not use the Feedwright global.
 * @param {typeof openManager} [openGrants] Missing for a script that is granted no GM function.
 */
function createShim(openActions, openGrants) {
  /** @type {Setup} */
  let setup;
  /** @type {Send} */
  let send;
  /** @type {ReturnType<typeof openJournal>} */
  let journal;
  /** @type {ReturnType<typeof openFetch>} */
  let network;
  /** @type {ReturnType<typeof openWork>} */
  let work;
  /** @type {ReturnType<typeof openInput> | undefined} */
  let input;
  /** @type {ReturnType<typeof openFeedwright> | undefined} */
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
    send('ready', document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content')?.slice(0, 100));
  }

  /** @param {ReturnType<typeof openCallers>} callers */
  function watchErrors(callers) {
    addEventListener('error', ({ error }) => {
      if (String(error?.stack).includes('feedwright-script')) journal.log('uncaught error', error);
    });
    addEventListener('unhandledrejection', ({ isTrusted, promise, reason }) => {
      if (!isTrusted || !promise || !callers.thrownByScript(reason)) return;
      if (work.rejections.size === 0) journal.log('a promise was rejected, and nothing handles it yet', reason);
      work.rejections.set(promise, reason);
    });
    addEventListener('rejectionhandled', ({ isTrusted, promise }) => isTrusted && work.rejections.delete(promise));
  }

  /**
   * Chrome tells nobody of a rejection in code that it compiled for Runtime.callFunctionOn. Code that the shim evaluates
   * has no such limit, and during that call no page's policy forbids eval. A syntax error is thrown at once.
   * @param {Setup} given
   * @param {string} source
   */
  function load(given, source) {
    run(given, evaluate(source));
  }

  /**
   * @param {Setup} given
   * @param {Program} program
   */
  async function run(given, program) {
    setup = given;
    send = openBridge(setup.binding, setup.token);
    journal = openJournal(send, setup.keptLines);
    work = openWork(send, journal.flush);
    network = openFetch(send, work, setup.maxSize);
    wipeIfMarked(setup.mark); // the browser may skip its own wipe in a page without scripts
    const callers = openCallers(setup.mainWorld);
    watchErrors(callers);
    watchPlatform(work, callers, journal.log);
    if (setup.policyLimit) easePagePolicy(setup.policies, (directive) => send('warning', `the page's ${directive} rule seems to have stopped the script (${setup.policyLimit})`));

    const SellerFeeds = { onTask, fetch: network.fetch, log: journal.log, emit: journal.emit };
    actions = openActions?.(send, work, setup);
    input = setup.sandbox ? undefined : openInput(send, callers);
    if (setup.global) Object.assign(globalThis, { SellerFeeds }, actions && { Feedwright: actions.Feedwright });
    if (setup.sandbox) {
      for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(globalThis, name);
      Reflect.set(globalThis, 'chrome', undefined);
    }
    const { manager } = setup;
    const info = { script: { ...setup.script, ...manager?.info }, scriptHandler: 'Feedwright' };
    const fail = (/** @type {unknown} */ error) => finish('threw', describeError(error));
    const granted = manager && openGrants ? openGrants({ ...setup, manager }, info, { send, fail, log: journal.log, work, network }) : [];
    try {
      /** @type {(() => Promise<unknown>) | undefined} */
      let main;
      program(SellerFeeds, actions?.Feedwright, globalThis, info, ...granted).call(globalThis, (code) => { main = code; });
      await main?.call(globalThis);
    } catch (error) {
      finish(handler ? 'threw-late' : 'threw', describeError(error));
    }
  }

  /** @param {any} task See Task in messages.go. */
  function withFiles({ files = [], ...task }) {
    for (const { path, name, type, content } of files) {
      path.slice(0, -1).reduce((/** @type {any} */ parent, /** @type {string} */ key) => parent[key], task.input)[path.at(-1)] = new File([fromBase64(content)], name, { type });
    }
    return task;
  }

  /** @param {string} task In JSON. */
  async function start(task) {
    let value;
    try {
      input?.start();
      value = await handler?.(withFiles(parseKeepingDigits(task)));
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
      work.startReporting();
    } catch (error) {
      finish('unencodable', describeError(error));
    }
  }

  return {
    load,
    start,
    /** @type {ReturnType<typeof openFetch>['receive']} */
    receive: (id, part, head) => network.receive(id, part, head),
    answer: (/** @type {number} */ id, /** @type {string} */ json, /** @type {Element} */ element) => actions?.answer(id, json, element),
    hear: (/** @type {string} */ event) => actions?.receive(event),
    awaitReaction: () => input?.awaitReaction(),
    endPage: () => endPage(setup.mark),
    retire: (/** @type {string} */ nextUrl) => markForWiping(setup.mark, nextUrl),
  };
}
