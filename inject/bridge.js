/* exported openBridge */

/** @typedef {(command: string, text?: string) => void} Send */

/**
 * Takes the DevTools binding off the global object, and returns the only way to it.
 * @param {string} name
 * @param {string} token Proves that a message comes from this shim in this document.
 * @returns {Send}
 */
function openBridge(name, token) {
  // One huge message would break the pipe that all tabs share.
  const partLength = 4 << 20;
  /** @type {(payload: string) => void} */
  const binding = Reflect.get(globalThis, name);
  Reflect.deleteProperty(globalThis, name);

  return (command, text = '') => {
    let from = 0;
    while (text.length - from > partLength) {
      const splitsPair = (text.charCodeAt(from + partLength) & 0xfc00) === 0xdc00;
      const to = from + partLength - (splitsPair ? 1 : 0);
      binding(`${token} part ${text.slice(from, to)}`);
      from = to;
    }
    binding(`${token} ${command} ${text.slice(from)}`);
  };
}
