/* exported clickPoint, findElement, nextFrame, whyHidden, whyNotClickable, whyNotEditable */

/**
 * @param {string} selector
 * @param {Document | ShadowRoot} root
 * @returns {Element[]} The matches in root or, if it has none, in its open shadow roots.
 */
function matches(selector, root = document) {
  const found = [...root.querySelectorAll(selector)];
  return found.length > 0 ? found : [...root.querySelectorAll('*')].flatMap((host) => (host.shadowRoot ? matches(selector, host.shadowRoot) : []));
}

/**
 * @param {string} selector
 * @returns {Element | undefined} The first match that is visible, or else the first.
 */
function findElement(selector) {
  const found = matches(selector);
  return found.find((element) => !whyHidden(element)) ?? found[0];
}

/** A page that draws nothing has no frames, so a timer stands in. */
function nextFrame() {
  return new Promise((done) => {
    requestAnimationFrame(done);
    setTimeout(done, 100);
  });
}

/** @param {Element} element */
function label(element) {
  const id = element.getAttribute('id'), classes = [...element.classList].slice(0, 3);
  return `<${element.localName}${id ? `#${id}` : ''}${classes.map((name) => `.${name}`).join('')}>`;
}

/**
 * Like each why… function, it returns "" if nothing is wrong.
 * @param {Element} element
 */
function whyHidden(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true }) ? '' : `${label(element)} is not visible`;
}

/** @param {Element} element */
function whyDisabled(element) {
  return element.matches(':disabled') || element.closest('button:disabled, [aria-disabled="true"], [inert]') ? `${label(element)} is disabled` : '';
}

/** @param {Element} element */
function whyNotEditable(element) {
  const typed = element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !/^(checkbox|radio|file|button|submit|reset|image)$/.test(element.type));
  if (!typed && !(element instanceof HTMLSelectElement) && !(element instanceof HTMLElement && element.isContentEditable)) return `${label(element)} takes no text`;
  return whyHidden(element) || whyDisabled(element) || (typed && element.readOnly ? `${label(element)} is read-only` : '');
}

/**
 * @param {Element} element
 * @returns {{x: number, y: number} | undefined} The middle of its first part that is in view.
 */
function clickPoint(element) {
  for (const box of element.getClientRects()) {
    const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
    const upper = Math.max(box.top, 0), lower = Math.min(box.bottom, innerHeight);
    if (right - left >= 1 && lower - upper >= 1) return { x: (left + right) / 2, y: (upper + lower) / 2 };
  }
  return undefined;
}

/**
 * @param {Element} element
 * @param {{x: number, y: number} | undefined} point
 */
function whyNotClickable(element, point) {
  const state = whyHidden(element) || whyDisabled(element);
  if (state || !point) return state || `${label(element)} cannot be scrolled into view`;
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const hit = root.elementFromPoint(point.x, point.y);
  // A frame may show a site that the script has no right to.
  if (hit?.matches('iframe, frame, object, embed')) return `${label(hit)} is a frame, and scripts act in the top frame only`;
  const own = element.contains(hit) || hit?.closest('label')?.control === element || element.contains(hit?.assignedSlot ?? null) ||
    (root instanceof ShadowRoot && hit === root.host); // slotted text counts as its host's
  return own ? '' : `${label(element)} is covered by ${hit ? label(hit) : 'something else'}`;
}
