/* exported drawDropdowns */

// Chrome draws a drop-down list in a window of its own, which a picture of the page lacks. This draws one in the page.

/** @type {{select: HTMLSelectElement, list: HTMLElement, host: HTMLElement, rows: Map<Element, HTMLOptionElement>} | undefined} */
let shown;

function closeList() {
  shown?.host.remove();
  shown = undefined;
}

/** @param {Event} event */
function dropdownOf(event) {
  const select = event.composedPath().find((node) => node instanceof HTMLSelectElement);
  const drawnByChrome = select && !select.multiple && select.size <= 1 && getComputedStyle(select).appearance !== 'base-select';
  return drawnByChrome && !select.matches(':disabled') ? select : undefined;
}

/**
 * @param {HTMLSelectElement} select
 * @param {EventTarget[]} path The select's ancestors.
 */
function openList(select, path) {
  const host = document.createElement('div');
  const list = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('div'));
  const rows = new Map();
  for (const item of select.querySelectorAll('optgroup, option')) {
    if (getComputedStyle(item).display === 'none') continue;
    const row = list.appendChild(document.createElement('div'));
    const usable = item instanceof HTMLOptionElement && !item.matches(':disabled');
    row.textContent = Reflect.get(item, 'label') || '\u00a0';
    row.style.cssText = `padding: 6px 10px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; color: ${usable ? '#111' : '#777'}`;
    if (usable) rows.set(row, item);
  }
  list.popover = 'manual';
  list.style.cssText = `position: fixed; inset: auto; margin: 0; padding: 0; box-sizing: border-box; max-width: 100vw; overflow: auto; overscroll-behavior: contain;
    border: 1px solid #767676; background: #fff; box-shadow: 0 2px 8px #0004; font: 15px/20px system-ui, sans-serif`;
  host.style.cssText = 'all: initial !important; display: contents !important';
  // Outside a modal dialog, nothing takes a click.
  const modal = path.find((node) => node instanceof HTMLDialogElement && node.matches(':modal'));
  (modal instanceof Element ? modal : document.documentElement).append(host);
  list.showPopover();
  place(list, select.getBoundingClientRect());
  shown = { select, list, host, rows };
  markChoice();
}

/**
 * Puts the list below its field, or above it, or over it in a frame that has room on neither side.
 * @param {HTMLElement} list
 * @param {DOMRect} field
 */
function place(list, field) {
  const [above, below] = [field.top, innerHeight - field.bottom];
  const room = Math.max(above, below) < 100 ? innerHeight : Math.max(above, below);
  Object.assign(list.style, { minWidth: `min(${field.width}px, 100vw)`, maxHeight: `${Math.min(room, 400)}px` });
  const { width, height } = list.getBoundingClientRect();
  list.style.top = `${height <= below ? field.bottom : Math.max(field.top - height, 0)}px`;
  list.style.left = `${Math.max(Math.min(field.left, innerWidth - width), 0)}px`;
}

function markChoice() {
  for (const [row, option] of shown?.rows ?? []) {
    /** @type {HTMLElement} */ (row).style.background = option.selected ? '#cfe0fc' : '';
    if (option.selected) row.scrollIntoView({ block: 'nearest' });
  }
}

/** @param {MouseEvent} event A click in the list. */
function choose({ clientX, clientY }) {
  if (!shown) return;
  const row = /** @type {ShadowRoot} */ (shown.list.getRootNode()).elementFromPoint(clientX, clientY);
  const { select } = shown;
  const option = row && shown.rows.get(row);
  if (!option) return;
  closeList();
  if (option.selected) return;
  option.selected = true;
  select.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  select.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @param {Event} event */
function keepFromPage(event) {
  if (!shown || !event.composedPath().includes(shown.host)) return;
  event.stopImmediatePropagation(); // the page would take it for a click outside its form
  if (event.type === 'mousedown') event.preventDefault(); // the select keeps the focus
  if (event.type === 'click') choose(/** @type {MouseEvent} */ (event));
}

/** @param {MouseEvent} event */
function onPress(event) {
  const [select, before] = [dropdownOf(event), shown?.select];
  closeList();
  if (!select || !event.isTrusted) return;
  event.preventDefault();
  select.focus();
  if (select !== before) openList(select, event.composedPath());
}

/** @param {KeyboardEvent} event The arrow keys and letters choose in the select itself. */
function onKey(event) {
  const select = dropdownOf(event);
  if (shown && [' ', 'Enter', 'Escape', 'Tab'].includes(event.key)) {
    if (event.key !== 'Tab') event.preventDefault();
    closeList();
  } else if (select && [' ', 'Enter', 'F4'].includes(event.key)) {
    event.preventDefault();
    openList(select, event.composedPath());
  }
}

/** Starts to listen, once in a document. */
function drawDropdowns() {
  if (Reflect.has(globalThis, 'drawsDropdowns')) return true;
  Reflect.set(globalThis, 'drawsDropdowns', true);
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) addEventListener(type, keepFromPage, true);
  addEventListener('mousedown', onPress, true);
  addEventListener('keydown', onKey, true);
  addEventListener('keyup', markChoice, true);
  addEventListener('blur', closeList);
  addEventListener('wheel', (event) => shown && !event.composedPath().includes(shown.host) && closeList(), true);
  return true;
}
