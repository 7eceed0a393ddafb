/* exported aim, nextFrame, throughFrame, whyMissed */
/* global label, parentOf, whyHidden, whyInactive */

/** @typedef {{x: number, y: number}} Point */

/** A page that draws nothing has no frames, so a timer stands in. */
function nextFrame() {
  return new Promise((done) => {
    requestAnimationFrame(done);
    setTimeout(done, 100);
  });
}

/**
 * The middle of the element's first part that is in view, and then other points of it, since something may cover a part.
 * @param {Element} element
 * @param {Point} [position] From the corner of its padding.
 * @returns {Point[]}
 */
function pointsOf(element, position) {
  const inView = (/** @type {Point} */ { x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
  if (position) {
    const { x, y } = element.getBoundingClientRect();
    return [{ x: x + element.clientLeft + position.x, y: y + element.clientTop + position.y }].filter(inView);
  }
  const contents = new Range();
  contents.selectNodeContents(element);
  for (const box of [...element.getClientRects(), ...contents.getClientRects()]) {
    const left = Math.max(box.left, 0), width = Math.min(box.right, innerWidth) - left;
    const upper = Math.max(box.top, 0), height = Math.min(box.bottom, innerHeight) - upper;
    const shares = [0.5, 0.25, 0.75, 0.08, 0.92];
    if (width * height >= 1 && width > 0) return shares.flatMap((down) => shares.map((across) => ({ x: left + width * across, y: upper + height * down })));
  }
  return [];
}

/** @param {Point} point */
function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

/**
 * @param {Element} element
 * @param {Point} point
 * @param {boolean} [force] Lets anything but a frame cover the element.
 */
function whyMissed(element, point, force) {
  const hit = elementAt(point);
  // Input into a frame goes through the check of that frame's address.
  if (hit?.matches('iframe, frame, object, embed')) return `${label(hit)} is a frame, and is in the way: reach into it with frameLocator`;
  const own = (!element.matches('input, textarea, select') && element.closest('button, [role=button], a, [role=link]')) || element;
  for (let at = hit; at; at = parentOf(at)) if (at === own) return '';
  const host = /** @type {ShadowRoot} */ (element.getRootNode()).host; // text in a slot counts as its host's
  if (force || hit?.closest('label')?.control === element || (hit === host && element.querySelector('slot'))) return '';
  return `${label(element)} is covered by ${hit ? label(hit) : 'something else'}`;
}

/**
 * Finds where a pointer would reach the element, once that is visible and still.
 * @param {Element} element
 * @param {{position?: Point, force?: boolean, enabled?: boolean, attempt: number}} how
 * @returns {Promise<Point | string>} The point, or what is in the way.
 */
async function aim(element, { position, force, enabled, attempt }) {
  const state = (force ? '' : whyHidden(element) || (enabled && whyInactive(element)));
  if (state) return state;
  const reachable = () => pointsOf(element, position).find((point) => !whyMissed(element, point, force));
  const [middle] = pointsOf(element, position);
  if (attempt === 0 && middle && !whyMissed(element, middle, force)) {
    /** @type {any} */ (element).scrollIntoViewIfNeeded(true);
  } else if (attempt === 0 || !reachable() || window !== top) { // a bar may be stuck to one edge, so each try takes another
    const edge = /** @type {const} */ (['center', 'end', 'start'])[attempt % 3];
    element.scrollIntoView({ block: edge, inline: edge, behavior: 'instant' });
  }
  const before = JSON.stringify(element.getBoundingClientRect());
  await nextFrame();
  if (!element.isConnected) return `${label(element)} has left the page`;
  if (!force && JSON.stringify(element.getBoundingClientRect()) !== before) return `${label(element)} keeps moving`;
  const [first] = pointsOf(element, position);
  return first ? reachable() ?? whyMissed(element, first, force) : `${label(element)} cannot be scrolled into view`;
}

/**
 * Turns a point of a frame's document into one of this document.
 * @param {HTMLElement} frame
 * @param {Point} inner
 * @param {boolean} mustReach
 * @returns {Point | string}
 */
function throughFrame(frame, inner, mustReach) {
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
  const x = box.x + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * box.width / frame.offsetWidth;
  const y = box.y + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * box.height / frame.offsetHeight;
  if (!(box.width > 0 && box.height > 0)) return `${label(frame)} is not visible`;
  const hit = elementAt({ x, y });
  if (!mustReach || hit === frame) return { x, y };
  return hit ? `${label(frame)} is covered by ${label(hit)}` : `${label(frame)} cannot be scrolled into view`;
}
