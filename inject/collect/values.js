/* exported labelOf, placesOf, readValue */
/* global all, isShown, valueIn */

// The words of a text up to its first colon, or all of them.
/** @type {(text: string) => string} */
const labelOf = (text) => text.split(/[:：]/)[0].replace(/\s+/g, ' ').trim();

// The places that hold a value. One with a label follows that text, or the element that is "up" levels around it.
/** @type {(value: Value, page: any) => any[]} */
function placesOf({ label, within = 'body', up = 0, inLabel }, page) {
  if (!label) return [page];
  return all(within, page).flatMap((root) => [root, ...root.querySelectorAll('*')])
    .flatMap((element) => [...element.childNodes])
    .filter((node) => node.nodeType === Node.TEXT_NODE && labelOf(node.data) === label && isShown(node.parentElement ?? node.parentNode.host))
    .flatMap((node) => {
      if (inLabel) return /[:：]/.test(node.data) ? [node] : [];
      for (let level = 0; level < up; level++) node = node?.parentNode;
      do node = node?.nextSibling;
      while (node && (node.nodeType === Node.COMMENT_NODE || (node.nodeType === Node.TEXT_NODE ? /^[\s:：]*$/ : /^\s*[:：]\s*$/).test(node.textContent)));
      return node ? [node] : [];
    });
}

// A value that is gone is null. So is one whose label stands beside two different values.
/** @type {(value: Value, page: any) => string | null} */
function readValue(value, page) {
  const found = new Set(placesOf(value, page).map((place) => {
    if (place.nodeType !== Node.TEXT_NODE) return valueIn(value, place);
    return value.selector || value.attribute ? null : place.data.replace(value.inLabel ? /^[^:：]*[:：]/ : /^\s*[:：]/, '').replace(/\s+/g, ' ').trim();
  }));
  found.delete(null);
  return found.size === 1 ? [...found][0] : null;
}
