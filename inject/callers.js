/* exported openCallers */

/**
 * Tells the script's doings from the page's, by the stack.
 * @param {boolean} shared Whether the script runs in the page's world. Elsewhere all code is the script's.
 */
function openCallers(shared) {
  /**
   * @param {any} error
   * @returns {boolean[]} For each frame outside the shim, innermost first, whether it is the script's.
   */
  function frames(error) {
    const lines = String(error?.stack).split('\n').filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line) && !line.includes('feedwright-shim'));
    return lines.map((line) => line.includes('feedwright-script'));
  }

  function currentFrames() {
    const limit = Reflect.get(Error, 'stackTraceLimit');
    Reflect.set(Error, 'stackTraceLimit', 200);
    const here = new Error();
    Reflect.set(Error, 'stackTraceLimit', limit);
    return frames(here);
  }

  return {
    /** Whether the script set the current call off, perhaps through the page's functions. */
    beganInScript: () => !shared || currentFrames().at(-1) === true,
    calledByScript: () => !shared || currentFrames()[0] === true,
    /** For events, which every world hears. */
    scriptIsRunning: () => currentFrames().includes(true),
    /** @param {any} error */
    thrownByScript(error) {
      if (!shared) return true;
      const stack = frames(error);
      return stack.length === 0 ? String(error?.stack).includes('feedwright-shim') : stack[0] && stack.at(-1) === true;
    },
  };
}
