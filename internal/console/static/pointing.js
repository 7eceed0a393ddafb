// "New script from a page": asks the live view's page about what the person points at, and keeps what they have chosen.

import { byId, placeOf, send } from './live.js';

/** @typedef {{name: string, label?: string}} Column */
/** @typedef {{columns: Column[], pager?: object}} List */
/** @typedef {{ask: string, key?: string, x?: number, y?: number}} Question */

/**
 * See Pointed in internal/app/authoring/pointing.go.
 * @typedef {{url?: string, title?: string, list?: List, values?: Column[], count: number, rows?: string[][], pagerText?: string,
 *   note?: string, frame?: string, aimed?: string, laterPage?: boolean, parts?: {text: string, field: string}[]}} Answer
 */

const browser = byId('browser', HTMLElement);
const pointer = byId('pointer', HTMLElement);
const form = byId('choice-form', HTMLFormElement);
const table = byId('picked', HTMLTableElement);
const scriptName = byId('script-name', HTMLInputElement);
const part = byId('part', HTMLSelectElement);
const field = byId('field', HTMLInputElement);
const onePage = byId('one-page', HTMLInputElement);
const tried = byId('tried', HTMLElement);

const lookDelay = 700;

/** The list and the single values are both kept, so that a change of mind loses nothing. @type {{list: Answer, values: Answer}} */
const chosen = { list: { count: 0 }, values: { count: 0 } };
/** @type {'list' | 'values'} */
let kind = 'list';
let mode = 'use';
let isOpen = false;
/** Until the person changes the list, it follows the page as the likeliest one. */
let isOwnList = false;
/** Counts the person's changes, so that an answer to an earlier question undoes none. */
let edits = 0;

const columns = () => (kind === 'list' ? chosen.list.list?.columns : chosen.values.values) ?? [];
const choice = () => (kind === 'list' ? { url: chosen.list.url, list: chosen.list.list } : { url: chosen.values.url, values: columns() });
const text = (/** @type {string} */ name) => document.querySelector(`[data-text=${name}]`)?.textContent ?? '';

/**
 * A screen reader repeats a status that is set again.
 * @param {string} id
 * @param {string} content
 */
function write(id, content) {
  const element = byId(id, HTMLElement);
  if (element.textContent !== content) element.textContent = content;
}

/** Each question needs the answer to the one before, so they wait their turn. @type {Question[]} */
let waiting = [];
/** @type {(Question & {edits: number}) | undefined} */
let asked;

const isLook = (/** @type {Question} */ { ask }) => ask === 'offer' || ask === 'show';

/** @param {Question} question */
function ask(question) {
  waiting = [...waiting.filter((earlier) => earlier.key || earlier.ask !== question.ask || !['aim', 'show'].includes(earlier.ask)), question];
  askNext();
}

function askNext() {
  const next = asked || !isOpen ? undefined : waiting.shift();
  if (!next) return;
  asked = { ...next, edits, ask: next.ask === 'show' && kind === 'list' && !isOwnList ? 'offer' : next.ask };
  send(isLook(asked) ? 'look' : 'point', { x: asked.x, y: asked.y, question: { ask: asked.ask, key: asked.key, ...(asked.ask === 'aim' ? {} : choice()) } });
}

/**
 * @param {Question} question
 * @param {Answer} answer
 */
function take(question, answer) {
  if (question.ask === 'aim') {
    if (answer.aimed) write('advice', answer.aimed);
    return;
  }
  if (answer.frame) byId('address', HTMLInputElement).value = answer.frame;
  if (answer.note) {
    if (!isLook(question)) write('advice', text(answer.note));
    return;
  }
  // On a page that does not show it, a choice stays as it was.
  const isElsewhere = question.ask === 'show' && answer.count === 0;
  showFound(isElsewhere);
  if (isElsewhere || (isLook(question) && JSON.stringify(answer) === JSON.stringify(chosen[kind]))) return;
  if (question.ask === 'pager') onePage.checked = false;
  isOwnList ||= kind === 'list' && !isLook(question);
  if (kind === 'values' && answer.url !== chosen.values.url) offerParts(answer.parts ?? []);
  if (answer.title) scriptName.defaultValue = answer.title.slice(0, scriptName.maxLength);
  chosen[kind] = answer;
  show();
}

/** @param {{text: string, field: string}[]} parts The likeliest first. */
function offerParts(parts) {
  part.length = 1;
  part.append(...parts.map((offered, i) => new Option(offered.text, String(i + 1), false, i === 0)));
  nameField(parts);
}

function nameField(parts = chosen.values.parts ?? []) {
  field.disabled = part.value === '0';
  field.defaultValue = parts[Number(part.value) - 1]?.field ?? '';
}

function noteEdit() {
  edits++;
  isOwnList ||= kind === 'list';
}

/** @param {number} index */
function dropColumn(index) {
  noteEdit();
  for (const cells of [columns(), ...chosen[kind].rows ?? []]) cells.splice(index, 1);
  show();
  (table.querySelectorAll('button')[Math.min(index, columns().length - 1)] ?? browser.querySelector(':checked'))?.focus();
  ask({ ask: 'show' });
}

/** @param {number} index */
function newHeading(index) {
  const heading = /** @type {HTMLElement} */ (document.importNode(byId('column', HTMLTemplateElement).content, true).firstElementChild);
  heading.querySelector('button')?.addEventListener('click', () => dropColumn(index));
  heading.querySelector('input')?.addEventListener('input', ({ target }) => {
    noteEdit();
    columns()[index].name = /** @type {HTMLInputElement} */ (target).value;
    show();
  });
  return heading;
}

// The headings stay in place, since the person may be typing in one.
function showTable() {
  const header = table.rows[0];
  while (header.cells.length > columns().length) header.deleteCell(-1);
  columns().forEach(({ name, label }, i) => {
    const heading = header.cells[i] ?? header.appendChild(newHeading(i));
    const [input, drop, how] = /** @type {NodeListOf<HTMLInputElement>} */ (heading.querySelectorAll('input, button, small'));
    if (input.value !== name) input.value = name;
    drop.ariaLabel = `${drop.title}: ${name}`;
    how.textContent = kind === 'values' ? text(label ? 'by-label' : 'by-place') : '';
  });
  table.tBodies[0].replaceChildren();
  for (const values of chosen[kind].rows ?? []) {
    const row = table.tBodies[0].insertRow();
    for (const value of values) row.insertCell().textContent = value;
  }
}

/** @param {boolean} isElsewhere */
function showFound(isElsewhere) {
  const counts = `${kind === 'list' ? `${text('records')} ${chosen.list.count} · ` : ''}${text('columns')} ${columns().length}`;
  write('found', columns().length === 0 ? '' : `${isElsewhere ? text('elsewhere') : counts} ·`);
}

function show() {
  const { url = '', list, pagerText = '', laterPage } = chosen[kind], hasChoice = columns().length > 0, paging = byId('paging', HTMLElement);
  const stored = byId('choice', HTMLInputElement), now = JSON.stringify(choice(), (key, value) => (key === 'sample' || key === 'count' ? undefined : value));
  if (stored.dataset.shown !== now) tried.replaceChildren(); // it is the result of another script
  stored.dataset.shown = now;
  stored.value = JSON.stringify(choice());
  form.hidden = byId('try-now', HTMLButtonElement).disabled = !hasChoice;
  for (const [id, isFor] of [['list-options', 'list'], ['value-options', 'values']]) {
    Object.assign(byId(id, HTMLFieldSetElement), { hidden: kind !== isFor, disabled: kind !== isFor });
  }
  paging.hidden = onePage.checked;
  write('paging', list?.pager ? `${paging.dataset.with} ${pagerText}` : paging.dataset.without ?? '');
  write('start-address', url);
  byId('later-page', HTMLElement).hidden = !laterPage;
  showFound(false);
  write('advice', text(mode === 'use' && hasChoice ? 'check' : mode));
  showTable();
}

function showMode() {
  const points = isOpen && mode !== 'use';
  pointer.hidden = byId('pointer-hint', HTMLElement).hidden = !points;
  browser.querySelector('[data-action=keyboard]')?.toggleAttribute('hidden', points);
  byId('keys', HTMLElement).inert = byId('keys-hint', HTMLElement).hidden = points;
}

/** @type {(name: string, listener: (detail: any) => void) => void} */
const onLive = (name, listener) => browser.addEventListener(`live-${name}`, (event) => listener(/** @type {CustomEvent} */ (event).detail));

onLive('open', ({ connected, open }) => {
  [isOpen, asked, waiting] = [open, undefined, []];
  byId('profile-fields', HTMLFieldSetElement).disabled = connected;
  byId('modes', HTMLElement).hidden = !open;
  showMode();
});

let nextLook = 0;
function lookSoon() {
  nextLook ||= setTimeout(() => {
    nextLook = 0;
    ask({ ask: 'show' });
  }, lookDelay);
}

// A new picture means that the page may have changed.
onLive('picture', lookSoon);

onLive('pointed', (answer) => {
  const question = asked;
  asked = undefined;
  if (answer.note === 'no-answer') lookSoon(); // the page may have been left just then, and the next may send no more pictures
  if (question?.edits === edits) take(question, answer);
  else if (question && (isLook(question) || question.ask === mode)) waiting.unshift(isLook(question) ? { ask: 'show' } : question);
  askNext();
});

// This comes before the live view's own listener, which connects.
browser.addEventListener('submit', () => {
  if (byId('profile-fields', HTMLFieldSetElement).disabled) return;
  const address = byId('address', HTMLInputElement).value.trim(), site = URL.parse(address.includes('://') ? address : `https://${address}`)?.hostname;
  const profile = byId('profile', HTMLSelectElement).value || byId('new-profile', HTMLInputElement).value.trim() || site || address;
  byId('used-profile', HTMLInputElement).value = byId('new-profile', HTMLInputElement).placeholder = profile;
  browser.dataset.socket = `/profiles/live?name=${encodeURIComponent(profile)}`;
}, { capture: true });

byId('modes', HTMLElement).addEventListener('change', ({ target }) => {
  mode = /** @type {HTMLInputElement} */ (target).value;
  if (mode !== 'use') kind = mode === 'value' ? 'values' : 'list';
  edits++;
  waiting = [];
  showMode();
  show();
  ask({ ask: 'aim', x: -1, y: -1 });
  ask({ ask: 'show' });
});

pointer.addEventListener('click', (event) => ask({ ask: mode, ...placeOf(event) }));
pointer.addEventListener('pointermove', (event) => ask({ ask: 'aim', ...placeOf(event) }));
pointer.addEventListener('pointerleave', () => ask({ ask: 'aim', x: -1, y: -1 }));
pointer.addEventListener('keydown', (event) => {
  const picks = event.key === 'Enter' || event.key === ' ';
  if (!picks && !/^(Arrow|Home$|End$)/.test(event.key)) return;
  event.preventDefault();
  ask(picks ? { ask: mode, key: 'Enter' } : { ask: 'aim', key: event.key });
});

part.addEventListener('change', () => nameField());
onePage.addEventListener('change', show);
form.addEventListener('input', () => tried.replaceChildren());
form.addEventListener('htmx:beforeRequest', () => {
  tried.replaceChildren();
  requestAnimationFrame(() => byId('trying', HTMLElement).scrollIntoView({ block: 'nearest' }));
});

// Ending the view in order saves the login once more, and lets a paused profile's tasks go on.
tried.addEventListener('click', (event) => {
  const review = /** @type {Element} */ (event.target).closest('#review');
  if (!review || !isOpen) return;
  event.preventDefault();
  browser.dataset.next = review.getAttribute('href') ?? '';
  send('done');
});

// Browsers restore the radio buttons of a page that is loaded again.
/** @type {HTMLInputElement} */ (browser.querySelector('[value=use]')).checked = true;
show();
