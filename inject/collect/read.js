/* exported all, isShown, textOf, valueIn */

// In a selector, ">>" leads into an element's shadow root or frame.
/** @type {(selector: string, root: any) => any[]} */
function all(selector, root) {
  const [first, ...rest] = selector.split(/ ?>> /);
  const found = first ? [...root.querySelectorAll(first)] : [root];
  if (rest.length === 0) return found;
  return found.map((host) => host.shadowRoot ?? host.contentDocument).filter(Boolean).flatMap((inner) => all(rest.join(' >> '), inner));
}

/** @type {(element: any) => boolean} */
function isShown(element) {
  return element.checkVisibility() || (getComputedStyle(element).display === 'contents' && element.localName !== 'noscript');
}

/** @type {(element: any) => string} */
function textOf(element) {
  /** @type {(node: any) => string} */
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches('script, style, noscript, svg') || !isShown(node)) return '';
    if (node.matches('select')) return node.selectedOptions[0]?.text ?? '';
    if (node.matches('input, textarea')) return /^(checkbox|radio|password|hidden)$/.test(node.type) ? '' : node.value;
    const slotted = node.assignedNodes?.() ?? [];
    const text = [...(slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes)].map(read).join('');
    return node.matches('br, div, p, li, td') || /^(block|flex|grid)$/.test(getComputedStyle(node).display) ? ` ${text} ` : text;
  };
  return read(element).replace(/\s+/g, ' ').trim();
}

// Every value is text, so that an id keeps all its digits. One that is not there is null.
/** @type {(column: Column, parent: any) => string | null} */
function valueIn({ selector = '', attribute, own, many }, parent) {
  const values = all(selector, parent).slice(0, many ? undefined : 1).map((element) => {
    if (own) return [...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : ' ')).join('').replace(/\s+/g, ' ').trim();
    return attribute ? String(element[attribute] ?? element.getAttribute(attribute) ?? '') : textOf(element);
  });
  return values.length > 0 ? values.filter(Boolean).join(', ') : null;
}
