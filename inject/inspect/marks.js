/* exported cursor, elementAt, mark, stepFrom */
/* global everyElement, valueIn */

// Where a person points, and the highlights that they see. A highlight is an animation, so the document stays as it is.

const markStyles = {
  record: { outline: '2px solid #0c8a7e', outlineOffset: '-2px' },
  value: { boxShadow: 'inset 0 0 0 999px rgb(255 200 0 / 28%)', outline: '1px solid #c58a00', outlineOffset: '-1px' },
  pager: { outline: '3px solid #8a2be2', outlineOffset: '2px' },
  aim: { outline: '3px dashed #e0301e', outlineOffset: '-1px' },
};

/** @type {Map<string, Map<Element, Animation>>} */
const marks = new Map();

/**
 * Leaves the marks that stay, since each change sends the person a new picture.
 * @param {keyof typeof markStyles} kind
 * @param {Element[]} elements
 */
function mark(kind, elements) {
  const before = marks.get(kind) ?? new Map(), style = markStyles[kind];
  const now = new Map([...new Set(elements)].map((element) => [element, before.get(element) ?? element.animate([style, style], { fill: 'forwards' })]));
  for (const [element, animation] of before) if (!now.has(element)) animation.cancel();
  for (const animation of now.values()) animation.persist(); // else a later mark on the element would remove it
  marks.set(kind, now);
}

/** The element that the mouse or the arrow keys are on. @type {{element?: Element}} */
const cursor = {};

/**
 * @param {number} x
 * @param {number} y
 * @param {any} root
 * @returns {Element | undefined} The innermost element there, also within shadow roots and the frames of this origin.
 */
function elementAt(x, y, root = document) {
  const element = root.elementFromPoint(x, y);
  if (!element || element === root.host) return undefined;
  if (element.contentDocument) {
    const { left, top } = element.getBoundingClientRect();
    return elementAt(x - left - element.clientLeft, y - top - element.clientTop, element.contentDocument);
  }
  return (element.shadowRoot && elementAt(x, y, element.shadowRoot)) || element.closest('svg')?.parentElement || element;
}

/**
 * @param {Element | undefined} from
 * @param {string} key An arrow key, Home or End.
 * @returns {Element | undefined} Left and right follow the document, and up and down the picture.
 */
function stepFrom(from, key) {
  const stops = everyElement(document).filter((element) => element.getBoundingClientRect().width > 1 &&
    (valueIn({ name: '', own: true }, element) || element.matches('img, input, select, textarea, button, a:not(:has(img)), iframe')));
  if (key === 'End') return stops.at(-1);
  if (!from || key === 'Home' || !stops.includes(from)) return stops[0];
  if (key === 'ArrowLeft' || key === 'ArrowRight') return stops[stops.indexOf(from) + (key === 'ArrowLeft' ? -1 : 1)] ?? from;
  const here = from.getBoundingClientRect();
  const beyond = stops.filter((stop) => stop.ownerDocument === from.ownerDocument).flatMap((stop) => {
    const box = stop.getBoundingClientRect(), gap = key === 'ArrowUp' ? here.top - box.bottom : box.top - here.bottom;
    return gap > -2 && stop !== from ? [{ stop, distance: gap + Math.max(0, box.left - here.right, here.left - box.right) / 2 }] : [];
  });
  return beyond.sort((a, b) => a.distance - b.distance)[0]?.stop ?? from;
}
