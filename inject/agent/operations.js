/* exported Obstacle, elementOperations, listOperations, requireNo */
/* global controlOf, decodeStored, isChecked, isDisabled, label, nextFrame, whyHidden, whyInactive, whyNotEditable */

/** Thrown for what may pass by itself, so that the call tries again. */
class Obstacle extends Error {}

/** @param {string} obstacle */
function requireNo(obstacle) {
  if (obstacle) throw new Obstacle(obstacle);
}

/**
 * @param {Node} node
 * @returns {string} Its text with that of its shadow root, as assertions compare it.
 */
function fullText(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element || node instanceof ShadowRoot) || /^(script|noscript|style)$/i.test(node.nodeName)) return '';
  if (node instanceof HTMLInputElement && /^(submit|button)$/.test(node.type)) return node.value;
  return [...node.childNodes, ...(node instanceof Element && node.shadowRoot ? [node.shadowRoot] : [])].map(fullText).join('');
}

/** @param {Element} control */
function announceChange(control) {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * @param {HTMLSelectElement} list
 * @param {{value?: string, label?: string, valueOrLabel?: string, index?: number}[]} wanted
 */
function choose(list, wanted) {
  const tidy = (/** @type {string} */ text) => text.trim().replace(/\s+/g, ' ');
  const chosen = wanted.map((want) => [...list.options].find((option) => (want.value ?? option.value) === option.value &&
    tidy(want.label ?? option.label) === tidy(option.label) && (want.index ?? option.index) === option.index &&
    (want.valueOrLabel === undefined || want.valueOrLabel === option.value || tidy(want.valueOrLabel) === tidy(option.label))));
  const found = chosen.filter((option) => option !== undefined);
  const options = list.multiple ? found : found.sort((a, b) => a.index - b.index).slice(0, 1);
  requireNo(options.length < (list.multiple ? wanted.length : Math.min(wanted.length, 1)) ? `${label(list)} has no such option` : '');
  requireNo(options.some((option) => option.matches(':disabled')) ? 'that option is disabled' : '');
  list.selectedIndex = -1;
  for (const option of options) option.selected = true;
  announceChange(list);
  return [...list.selectedOptions].map((option) => option.value);
}

/** @param {any} field */
const fieldText = (field) => (field.matches('input, textarea') ? field.value : field.innerText);

/**
 * What can be done with the one element of a locator. Each gets the element and the call's arguments.
 * @type {Record<string, (element: any, args: any) => unknown>}
 */
const elementOperations = {
  textContent: (element) => element.textContent,
  innerText: (element) => element.innerText,
  fullText,
  getAttribute: (element, name) => element.getAttribute(name),
  isEnabled: (element) => !isDisabled(element),
  isChecked,
  focus: (element) => element.focus(),

  inputValue(element) {
    const field = controlOf(element);
    if (!field.matches('input, textarea, select')) throw new Error(`${label(element)} has no value: it is no input, text area or select`);
    return field.value;
  },

  /** Focuses for typing. As in a person's browser, a field that has the focus keeps its caret. */
  focusForKeys(element) {
    const had = element.getRootNode().activeElement === element;
    element.focus();
    if (!had && element.matches('input') && element.selectionStart !== null) element.setSelectionRange(0, 0);
  },

  async scrollIntoView(element) {
    requireNo(whyHidden(element));
    element.scrollIntoViewIfNeeded(true);
    await nextFrame();
  },

  /** The element's place in its document, for a picture. */
  async box(element) {
    await elementOperations.scrollIntoView(element, undefined);
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  },

  selectOption(element, wanted) {
    const list = controlOf(element);
    if (!list.matches('select')) throw new Error(`${label(element)} is no select. A list that the page draws itself is opened and chosen with two clicks`);
    requireNo(whyHidden(list) || whyInactive(list));
    return choose(list, wanted);
  },

  async setInputFiles(element, encoded) {
    const input = controlOf(element), transfer = new DataTransfer();
    if (!input.matches('input[type=file]')) throw new Error(`${label(element)} is no file input`);
    for (const file of await decodeStored(encoded)) transfer.items.add(file);
    if (transfer.files.length > 1 && !input.multiple) throw new Error(`${label(input)} takes only one file`);
    input.files = transfer.files;
    announceChange(input);
  },

  /** Selects the field's text, and reports whether the new one must still be typed. */
  beginFill(element, { text, choosing }) {
    const field = element.matches('input, textarea, select') || element.isContentEditable ? element : element.closest('label')?.control ?? element;
    if (choosing && field.matches('select')) return !elementOperations.selectOption(field, [{ valueOrLabel: text }]);
    requireNo(whyNotEditable(field));
    field.focus();
    if (/^(date|time|month|week|color|range)/.test(field.type)) { // chosen in a window of the browser's own, where no input reaches
      field.value = text.trim();
      if (field.value.toLowerCase() !== text.trim().toLowerCase()) throw new Error(`an input of type ${field.type} does not take that value`);
      announceChange(field);
      return false;
    }
    // Chrome would drop the letters, and leave another number or none.
    if (field.type === 'number' && !/^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)?$/i.test(text.normalize('NFKC').trim())) {
      throw new Error('an input of type number takes only a number, such as 1200.5');
    }
    if (field.type !== 'number' && field.maxLength >= 0 && text.replaceAll('\r\n', '\n').length > field.maxLength) {
      throw new Error(`the field would cut the text short: its maxlength is ${field.maxLength}, and the text has ${text.length} characters`);
    }
    if (field.matches('input, textarea')) field.select();
    else getSelection()?.selectAllChildren(field); // which also focuses the editor around it
    const focused = field.getRootNode().activeElement;
    requireNo(focused === field || (focused?.isContentEditable && focused.contains(field)) ? '' : `${label(field)} does not keep the focus`);
    return true;
  },

  /** The page's own code may shorten a text too. */
  endFill(element, { text }) {
    const field = controlOf(element);
    if (!field.matches('input, textarea, [contenteditable]')) return; // an editor spreads the text over new paragraphs
    const kept = fieldText(field).trim();
    if (kept && kept !== text.trim() && text.trim().startsWith(kept) && Number(kept) !== Number(text)) {
      throw new Error(`the field cut the text short: it kept ${kept.length} of ${text.length} characters`);
    }
  },
};

/**
 * What can be done with all of a locator's elements, however many there are.
 * @type {Record<string, (elements: any[]) => unknown>}
 */
const listOperations = {
  count: (elements) => elements.length,
  allTextContents: (elements) => elements.map((element) => element.textContent),
  allInnerTexts: (elements) => elements.map((element) => element.innerText),
  allFullTexts: (elements) => elements.map(fullText),
};
