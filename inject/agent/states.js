/* exported controlOf, headerCellRole, isChecked, isDisabled, label, parentOf, whyHidden, whyInactive, whyNotEditable */

// Each why… function returns "" if nothing is wrong.

/** @param {Element} element */
function label(element) {
  const id = element.getAttribute('id'), classes = [...element.classList].slice(0, 3);
  return `<${element.localName}${id ? `#${id}` : ''}${classes.map((name) => `.${name}`).join('')}>`.slice(0, 200);
}

/**
 * The parent as the page is drawn: through slots and out of shadow roots.
 * @param {Element} element
 * @returns {Element | null}
 */
const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host ?? null;

/**
 * @param {Element} element
 * @param {(ancestor: Element) => boolean} test
 */
function closestDrawn(element, test) {
  for (let /** @type {Element | null} */ at = element; at; at = parentOf(at)) if (test(at)) return at;
  return null;
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isVisible(element) {
  if (getComputedStyle(element).display === 'contents') { // it has no box of its own
    return [...element.childNodes].some((child) => {
      if (child instanceof Element) return isVisible(child);
      const text = new Range();
      text.selectNode(child);
      return text.getBoundingClientRect().width > 0;
    });
  }
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

const whyHidden = (/** @type {Element} */ element) => (isVisible(element) ? '' : `${label(element)} is not visible`);

/**
 * The control that an element stands for: the button around its text, or its label's field.
 * @param {Element} element
 * @returns {any}
 */
function controlOf(element) {
  const field = 'input, textarea, select';
  if (element.matches(field) || /** @type {HTMLElement} */ (element).isContentEditable) return element;
  const widget = element.closest('button, [role=button], [role=checkbox], [role=radio]');
  return widget ?? (element.matches('a, [role=link]') ? element : element.closest('label')?.control ?? element);
}

/** @param {Element} element */
function isDisabled(element) {
  const control = controlOf(element);
  if (control.matches(':disabled')) return true;
  const saysSo = closestDrawn(control, (at) => /^(true|false)$/i.test(at.getAttribute('aria-disabled') ?? ''));
  return saysSo?.getAttribute('aria-disabled')?.toLowerCase() === 'true' && control.matches('[role], a[href], button, input, select, textarea, option');
}

/**
 * Stricter than isDisabled: a web component is disabled by an attribute that means nothing to the browser.
 * @param {Element} element
 */
function whyInactive(element) {
  const off = (/** @type {Element} */ at) => at.matches('button:disabled, [inert]') || (at.localName.includes('-') && at.matches('[disabled]:not([disabled=false])'));
  return isDisabled(element) || closestDrawn(element, off) ? `${label(element)} is disabled` : '';
}

/** @param {any} element */
function whyNotEditable(element) {
  const typed = element.matches('input, textarea');
  if (!typed && !element.isContentEditable) throw new Error(`${label(element)} takes no text: it is no input, text area or editable element`);
  if (/^(checkbox|radio|file|button|submit|reset|image)$/.test(element.type)) throw new Error(`an input of type ${element.type} takes no text`);
  return whyHidden(element) || whyInactive(element) || (typed && element.readOnly ? `${label(element)} is read-only` : '');
}

/**
 * The locator engine asks this: see packaging/ivya. A header beside data heads its row, and a lone one heads nothing.
 * @param {Element} cell
 */
function headerCellRole(cell) {
  const scope = cell.getAttribute('scope') ?? '', neighbours = [cell.previousElementSibling, cell.nextElementSibling].filter((other) => other !== null);
  if (/^(row|col)(group)?$/.test(scope)) return scope.startsWith('row') ? 'rowheader' : 'columnheader';
  if (neighbours.length === 0 && cell.closest('table')?.rows.length === 1) return null;
  return neighbours.some((other) => other.matches('td') && (other.textContent?.trim() || other.firstElementChild)) ? 'rowheader' : 'columnheader';
}

/** @param {Element} element */
function isChecked(element) {
  const control = controlOf(element);
  if (control.matches('input[type=checkbox], input[type=radio]')) return control.checked;
  if (control.matches('[role=checkbox], [role=radio], [role=switch], [role=option], [role=treeitem], [role=menuitemcheckbox], [role=menuitemradio]')) {
    return control.getAttribute('aria-checked') === 'true';
  }
  throw new Error(`${label(element)} is no checkbox or radio button`);
}
