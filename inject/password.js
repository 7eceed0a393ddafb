/* exported showsPasswordField */

/**
 * @param {Document | ShadowRoot} root
 * @returns {boolean}
 */
function showsPasswordField(root) {
  for (const element of root.querySelectorAll('*')) {
    if (element.shadowRoot && showsPasswordField(element.shadowRoot)) return true;
    if (!element.matches('input[type=password i]')) continue;
    // Pages hide a field from people, and leave it for password managers, by making it tiny or moving it away.
    const { width, height, right, bottom } = element.getBoundingClientRect();
    if (width > 4 && height > 4 && right + scrollX > 0 && bottom + scrollY > 0 && element.checkVisibility({ visibilityProperty: true })) return true;
  }
  return false;
}
