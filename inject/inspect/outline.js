/* exported outline */
/* global isShown, ivya, selectorFor, valueIn */

const controlRoles = /^(button|link|textbox|searchbox|combobox|listbox|checkbox|radio|switch|slider|spinbutton|tab|menuitem\w*|treeitem)$/;
const groupRoles = /^(banner|navigation|main|complementary|contentinfo|form|search|dialog|alertdialog|alert|table|grid|treegrid|list|tablist|menu|menubar|tree|article)$/;

/**
 * It cuts between words, since half of a secret could not be masked.
 * @param {string} text
 */
const quoted = (text) => JSON.stringify(text.length > 120 ? `${text.slice(0, 120).replace(/[!-~]+$/, '')}…` : text);

/**
 * @param {any} element
 * @param {string} role
 */
function describeControl(element, role) {
  // A field's value is left out, since it may be a secret that nothing has named.
  const states = [element.type === 'password' && 'password', ivya.getAriaDisabled(element) && 'disabled', element.checked && 'checked'].filter(Boolean);
  const name = ivya.getElementAccessibleName(element, false) || element.placeholder || '';
  return [role, name && quoted(name), states.length > 0 && `[${states.join(', ')}]`, `→ ${selectorFor([element])}`].filter(Boolean).join(' ');
}

/**
 * @param {any} element
 * @returns {any[]} Its children as they are drawn.
 */
function drawnChildren(element) {
  const slotted = element.assignedElements?.() ?? [];
  return slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).children];
}

/**
 * @param {any} element
 * @returns {{line: string, isWhole: boolean}} An element that is not whole has more within it.
 */
function describeElement(element) {
  const role = ivya.getAriaRole(element) ?? '', text = valueIn({ name: '', own: true }, element) || [...element.shadowRoot?.childNodes ?? []].map((node) => (node instanceof Text ? node.data : '')).join('').trim();
  if (element.matches('iframe, frame')) return { line: `frame → ${selectorFor([element])}`, isWhole: true };
  if (controlRoles.test(role) || element.matches('input, summary, [contenteditable=true]')) return { line: describeControl(element, role || 'control'), isWhole: !element.querySelector('input, button, a') };
  if (/^(heading|img|columnheader)$/.test(role)) {
    const name = ivya.getElementAccessibleName(element, false);
    return { line: name && `${role} ${quoted(name)}${role === 'heading' ? ` → ${selectorFor([element])}` : ''}`, isWhole: !element.querySelector('input, button, a') };
  }
  if (role === 'listitem' && !text && element.children.length === 1) return { line: '', isWhole: false };
  if (groupRoles.test(role) || /^(row|listitem)$/.test(role)) return { line: [role, text && quoted(text)].filter(Boolean).join(' '), isWhole: false };
  const isClickable = getComputedStyle(element).cursor === 'pointer' && element.parentElement && getComputedStyle(element.parentElement).cursor !== 'pointer';
  if (isClickable && !element.querySelector('input, button, a')) return { line: `clickable ${quoted(valueIn({ name: '' }, element) ?? '')} → ${selectorFor([element])}`, isWhole: true };
  const isNamed = text && (element.id || element.className) && !element.closest('td');
  return { line: text ? `text ${quoted(text)}${isNamed ? ` → ${selectorFor([element])}` : ''}` : '', isWhole: false };
}

/**
 * @param {Element} root
 * @param {number} most How many siblings of one kind are shown. Of records, it is never more than a few.
 * @param {number} maxLength
 * @param {Map<Element, ReturnType<typeof describeElement>>} described
 */
function outlineOf(root, most, maxLength, described) {
  let text = '';
  /** @type {(parent: Element, indent: string) => void} */
  const visit = (parent, indent) => {
    const children = drawnChildren(parent).filter((child) => !child.matches('script, style, svg, option') && isShown(child));
    const kindOf = (/** @type {Element} */ child) => (child.matches('tr, li, [role=row]') ? child.localName : `${child.localName}.${child.classList[0]}`);
    const kinds = Map.groupBy(children, kindOf), places = new Map([...kinds.values()].flatMap((alike) => alike.map((child, place) => [child, place])));
    for (const child of children) {
      if (text.length > maxLength) return;
      const alike = kinds.get(kindOf(child)) ?? [], place = places.get(child) ?? 0;
      const isRecord = alike.length > 5 && (child.matches('tr, [role=row]') || (alike[0].querySelectorAll('*').length > 3 && !alike[0].matches('td, th') && !alike[0].querySelector('input, select, textarea')));
      const shown = alike.length <= 5 || child.matches('td, th') ? Infinity : Math.min(most, isRecord ? 2 : most), skipped = alike.length - shown - 1;
      if (place === shown && skipped > 0) text += `${indent}… ${skipped} more like these\n`;
      if (place >= shown && place < alike.length - 1) continue; // the last may be a pager's "next"
      const { line, isWhole } = described.get(child) ?? describeElement(child);
      described.set(child, { line, isWhole });
      if (line) text += `${indent}${line}\n`;
      if (!isWhole) visit(child, line && !line.startsWith('text') ? `${indent}  ` : indent);
    }
  };
  visit(root, '');
  return text;
}

/**
 * @param {number} maxLength Long menus are shortened before the end of the page is lost.
 * @returns {string} The document by role and name, with a selector for each control.
 */
function outline(maxLength) {
  const described = new Map();
  let text = '';
  ivya.beginAriaCaches();
  for (const most of [40, 10, 3]) {
    text = outlineOf(document.documentElement, most, maxLength, described);
    if (text.length <= maxLength) break;
  }
  ivya.endAriaCaches();
  return text;
}
