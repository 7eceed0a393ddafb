/* exported fromBase64, toBase64 */

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let text = '';
  for (let at = 0; at < bytes.length; at += 1 << 14) text += String.fromCharCode(...bytes.subarray(at, at + (1 << 14)));
  return btoa(text);
}

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
function fromBase64(text) {
  // Chrome has this since version 140. V8 would optimise the loop below anew for each task, which costs a tenth of an offscreen one.
  const native = Reflect.get(Uint8Array, 'fromBase64');
  if (native) return native(text);
  const letters = atob(text);
  // Uint8Array.from would first list every letter, which takes seconds for a large file.
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}
