/* exported openBridge */

/** @typedef {(command: string, text?: string) => void} Send */

/**
 * Takes the DevTools binding off the global object, and returns the only way to it.
 * @param {string} name
 * @param {string} token Proves that a message comes from this shim in this document.
 * @returns {Send}
 */
function openBridge(name, token) {
  // One huge message would break the pipe that all tabs share, and the runner copies each part several times.
  const partLength = 1 << 17;
  /** @type {(payload: string) => void} */
  const binding = Reflect.get(globalThis, name);
  Reflect.deleteProperty(globalThis, name);

  /** @param {string} text */
  function sizeInUTF8(text) {
    let size = text.length;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit >= 0x80) size += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
    }
    return size;
  }

  return (command, text = '') => {
    if (text.length > partLength) binding(`${token} size ${sizeInUTF8(text)}`);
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
