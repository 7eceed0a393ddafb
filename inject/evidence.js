/* exported pageHTML */

/**
 * The document with its open shadow roots, as a browser can show it again.
 * @param {number} maxLength
 */
function pageHTML(maxLength) {
  /** @returns {ShadowRoot[]} */
  const rootsIn = (/** @type {Document | ShadowRoot} */ root) => [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? [shadowRoot, ...rootsIn(shadowRoot)] : []));
  const root = document.documentElement, tags = /** @type {Element} */ (root.cloneNode()).outerHTML, end = tags.lastIndexOf('<');
  return (tags.slice(0, end) + root.getHTML({ shadowRoots: rootsIn(document) }) + tags.slice(end)).slice(0, maxLength);
}
