/* exported checkOptions, explain, openCalls, strictly */
/* global parse, stringify */

/**
 * @typedef {{value?: any, obstacle?: string, error?: string}} Answer
 * @typedef {ReturnType<typeof openCalls>} Calls
 * @typedef {{timeout?: number}} Patience
 */

/**
 * @param {object | undefined} options
 * @param {string[]} known Besides timeout.
 */
function checkOptions(options, ...known) {
  if (typeof (options ?? {}) !== 'object') throw new TypeError(`the options must be an object, not ${stringify(options)}`);
  const unknown = Object.entries(options ?? {}).find(([name, value]) => value !== undefined && name !== 'timeout' && !known.includes(name));
  if (unknown) throw new TypeError(`the option ${unknown[0]} is not implemented. These are: ${[...known, 'timeout'].join(', ')}`);
}

/**
 * Makes each method that an object lacks throw its own name, and not "is not a function".
 * @template {object} T
 * @param {string} name
 * @param {T} object
 * @returns {T}
 */
function strictly(name, object) {
  /** @returns {any} */
  const missing = (/** @type {string} */ path) => new Proxy(() => {}, {
    apply() { throw new TypeError(`${path} is not implemented in Feedwright: the manual lists what is`); },
    get: (_, key) => (isProbe(key) ? undefined : missing(`${path}.${String(key)}`)),
  });
  // The platform looks for these on any value.
  const isProbe = (/** @type {string | symbol} */ key) => typeof key === 'symbol' || ['then', 'toJSON'].includes(key);
  return new Proxy(object, { get: (target, key) => (key in target || isProbe(key) ? Reflect.get(target, key) : missing(`${name}.${String(key)}`)) });
}

/** Shows an argument as the script wrote it. */
const explain = (/** @type {unknown} */ value) => (value instanceof RegExp || typeof value === 'function' ? String(value) : stringify(value, (_, part) => (part instanceof RegExp ? String(part) : part)) ?? String(value)).slice(0, 500);

/**
 * The way to the runner, which does all that touches a page. See Call in messages.go.
 * @param {Send} send
 * @param {ReturnType<typeof openWork>} work
 */
function openCalls(send, work) {
  const defaultTimeout = 10_000;
  const later = setTimeout, cancel = clearTimeout;
  /** @type {Map<number, (answer: Answer) => void>} */
  const waiting = new Map();
  let lastId = 0;

  /**
   * @param {object} call
   * @param {string} [command]
   * @returns {Promise<Answer>}
   */
  async function attempt(call, command = 'call') {
    /** @type {Answer} */
    const answer = await new Promise((settle) => {
      waiting.set(++lastId, settle);
      send(command, stringify({ id: lastId, ...call }));
    });
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /**
   * @param {number} id
   * @param {string} json
   * @param {Element} [element] Stands in for the answer's value.
   */
  function answer(id, json, element) {
    waiting.get(id)?.(element ? { value: element } : parse(json));
    waiting.delete(id);
  }

  /**
   * Ends a wait after its time-out, for which 0 means never.
   * @template T
   * @param {Patience | undefined} patience
   * @param {Promise<T>} promise
   * @param {() => string | Promise<string>} why
   */
  async function within(patience, promise, why) {
    const timeout = Number(patience?.timeout ?? defaultTimeout), expired = {};
    let timer = 0;
    const outcome = await Promise.race([promise, new Promise((done) => { if (timeout > 0) timer = later(done, timeout, expired); })]).finally(() => cancel(timer));
    if (outcome !== expired) return /** @type {T} */ (outcome);
    throw Object.assign(new Error(`gave up after ${timeout} ms: ${await why()}`), { name: 'TimeoutError' });
  }

  /**
   * Tries until nothing is in the way. A try that has begun is seen to its end, or a click could land after its call had failed.
   * @param {Patience | undefined} patience
   * @param {(tries: number) => Promise<Answer>} tryOnce
   * @param {(obstacle: string) => Promise<string>} [hint] Adds what may explain the obstacle.
   */
  async function persist(patience, tryOnce, hint) {
    const timeout = Number(patience?.timeout ?? defaultTimeout), deadline = performance.now() + (timeout || Infinity);
    for (let tries = 0; ; tries++) {
      const { value, obstacle } = await tryOnce(tries);
      if (!obstacle) return value;
      if (!(performance.now() < deadline)) {
        throw Object.assign(new Error(`gave up after ${Math.round(timeout)} ms: ${await hint?.(obstacle) ?? obstacle}`), { name: 'TimeoutError' });
      }
      await new Promise((done) => later(done, Math.min(5 << Math.min(tries, 4), 50)));
    }
  }

  /**
   * Names a call among the task's steps and its open work, and in its error, which also gets the script's line.
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} action
   */
  async function step(name, action) {
    const failure = new Error();
    send('step', name);
    try {
      return await work.track('write', name, action);
    } catch (cause) {
      const { name: kind, message } = /** @type {Error} */ (cause), frames = String(failure.stack).replace(/^.*/, '');
      throw Object.assign(failure, { name: kind, message: `${name}: ${message}`, stack: `${kind}: ${name}: ${message}${frames}` });
    }
  }

  return { attempt, answer, persist, step, within, sleep: (/** @type {number} */ ms) => new Promise((done) => later(done, ms)) };
}
