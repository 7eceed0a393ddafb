// What every page needs beyond htmx: refusals shown in place, choices that reveal fields, and local times.

/** @typedef {{elt: HTMLElement, xhr: XMLHttpRequest, formData: FormData, requestConfig: {elt: HTMLElement}, shouldSwap: boolean}} HtmxDetail */

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `feedwright_zone=${zone}; path=/; max-age=31536000; samesite=lax`;

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const all = (root, selector) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];

/**
 * @param {string} name
 * @param {(detail: HtmxDetail, event: Event) => void} listener
 */
const onHtmx = (name, listener) => document.addEventListener(`htmx:${name}`, (event) => listener(/** @type {CustomEvent} */ (event).detail, event));

const isPoll = (/** @type {HTMLElement} */ element) => element.id === 'live';

// Swedish writes dates as ISO 8601 does, which reads the same in both of the console's languages.
function showLocalTimes() {
  for (const time of all(document, 'time:not([data-local])')) {
    const text = new Date(time.getAttribute('datetime') ?? '').toLocaleString('sv');
    time.textContent = 'clock' in time.dataset ? text.slice(11) : text.slice(0, 16);
    time.dataset.local = '';
  }
}

// data-when="mode batch" shows an element only while the field "mode" has one of the values after it.
function revealChosen() {
  for (const element of all(document, '[data-when]')) {
    const [name, ...values] = (element.dataset.when ?? '').split(' ');
    const field = /** @type {RadioNodeList | null | undefined} */ (element.closest('form')?.elements.namedItem(name));
    element.hidden = !values.includes(field?.value ?? '');
    element.toggleAttribute('disabled', element.hidden && element instanceof HTMLFieldSetElement);
  }
}

/** @param {HTMLElement} field */
function showOrigin(field) {
  const [fallback, typed] = all(field, ':scope > :is(label, legend) > .origin');
  if (!fallback) return;
  const inputs = /** @type {HTMLInputElement[]} */ (all(field, '[name]'));
  const text = inputs.filter((input) => input.type !== 'checkbox' || input.checked).map((input) => input.value).join('\n');
  const emptyIsAnswer = inputs.some((input) => input.type === 'checkbox' || (input.type === 'textarea' && !input.placeholder));
  const same = text === fallback.dataset.fallback && !('pinned' in fallback.dataset);
  typed.hidden = same || (text === '' && !emptyIsAnswer);
  fallback.hidden = !typed.hidden;
}

/** @param {HTMLElement} source the element whose request was refused */
function placeForRefusal(source) {
  if (source.id === 'preview') return source;
  return /** @type {HTMLElement} */ (source.closest('form')?.querySelector('.feedback') ?? document.getElementById('notices'));
}

/** @param {HTMLElement} form */
function clearRefusal(form) {
  for (const old of all(form, '.field-error, .feedback > *')) old.remove();
  for (const input of all(form, '[aria-invalid]')) input.removeAttribute('aria-invalid');
}

// Each complaint gets its field's title in place of the name, and is repeated under that field.
/** @param {HTMLElement} refusal */
function markFields(refusal) {
  for (const complaint of all(refusal, '[data-field]')) {
    const path = complaint.dataset.field ?? '';
    const field = all(document, '[data-path]').findLast(({ dataset }) => `${path}.`.startsWith(`${dataset.path}.`));
    const title = field?.querySelector('[data-label]')?.textContent;
    if (!field || !title) continue;
    if (field.dataset.path === path) complaint.textContent = complaint.textContent.replace(path, () => title);
    field.append(Object.assign(document.createElement('p'), { className: 'field-error', textContent: complaint.textContent }));
    field.querySelector(':scope > [name], :scope > label > [name]')?.setAttribute('aria-invalid', 'true');
  }
}

// A password field drops line breaks, so a secret of several lines gets a masked text area in its place.
document.addEventListener('paste', (event) => {
  const input = event.target;
  const text = event.clipboardData?.getData('text/plain') ?? '';
  if (!(input instanceof HTMLInputElement) || !input.matches('#form [type=password]') || !text.trim().includes('\n')) return;
  event.preventDefault();
  const area = Object.assign(document.createElement('textarea'), { className: 'masked', rows: 4, spellcheck: false });
  for (const { name, value } of input.attributes) {
    if (name !== 'type' && name !== 'value') area.setAttribute(name, value);
  }
  area.value = input.value;
  area.setRangeText(text, input.selectionStart ?? 0, input.selectionEnd ?? 0, 'end');
  input.replaceWith(area);
  area.focus();
  area.dispatchEvent(new Event('input', { bubbles: true }));
});

// A calendar cannot hold a date such as {{yesterday}}, so its field becomes one for text.
document.addEventListener('change', ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || !target.dataset.dateFor) return;
  const input = /** @type {HTMLInputElement} */ (document.getElementById(target.dataset.dateFor));
  input.value = '';
  input.type = target.value ? 'text' : 'date';
  input.value = target.value;
  input.dispatchEvent(new Event('input', { bubbles: true }));
});

const forgetPreview = () => document.getElementById('preview')?.replaceChildren();

// A second click, before the next page has come, must not do the same thing twice.
let leaving = false;
let unsaved = false;
onHtmx('confirm', ({ elt }, event) => {
  const busy = elt instanceof HTMLFormElement && elt.classList.contains('htmx-request');
  if (leaving || busy || (isPoll(elt) && document.hidden)) event.preventDefault();
});

onHtmx('beforeOnLoad', ({ elt, xhr }) => {
  leaving ||= xhr.getResponseHeader('HX-Redirect') !== null;
  all(document, '#offline')[0].hidden = true;
  const form = elt.closest('form');
  if (form) clearRefusal(form);
});

/** @param {HTMLElement} source */
async function changedFile(source) {
  for (const input of /** @type {HTMLInputElement[]} */ (all(source.closest('form') ?? source, '[type=file]:enabled'))) {
    const reads = await Promise.allSettled([...input.files ?? []].map((file) => file.slice(0, 1).arrayBuffer()));
    if (reads.some(({ status }) => status === 'rejected')) return input;
  }
  return undefined;
}

// The result of an earlier try must not pass for that of one which is refused.
onHtmx('beforeSend', ({ elt }) => {
  if (elt.id === 'try') forgetPreview();
});

// Drawing the form again needs none of its files, which may be large.
onHtmx('configRequest', ({ elt, formData }) => {
  if (elt.getAttribute('hx-target') !== '#form') return;
  for (const [name, value] of [...formData]) {
    if (value instanceof File) formData.delete(name);
  }
});

// A browser refuses to send a file that was saved again after it was chosen, with the error of a dead server.
onHtmx('sendError', async ({ elt }) => {
  const [banner] = all(document, '#offline');
  const input = await changedFile(elt);
  if (input) {
    input.value = '';
    forgetPreview();
    placeForRefusal(elt).innerHTML = all(document, '#file-changed')[0].innerHTML;
    return;
  }
  banner.hidden = false;
  if (!isPoll(elt)) banner.scrollIntoView();
});

onHtmx('responseError', ({ elt, xhr }) => {
  const place = placeForRefusal(elt);
  const ours = xhr.getResponseHeader('Content-Security-Policy')?.includes("default-src 'none'"); // and not a proxy's page
  if (ours) place.innerHTML = xhr.responseText;
  else all(document, '#offline')[0].hidden = false;
  markFields(place);
  if (isPoll(elt)) place.firstElementChild?.setAttribute('data-until-polled', '');
  else if (place !== elt) (all(document, '[aria-invalid]')[0] ?? place).focus();
});

// htmx gives the focus back only to an element with an id. The log follows its end unless it was scrolled back.
function rememberPlace() {
  const link = document.activeElement?.closest('#live a, #lists a')?.getAttribute('href');
  const log = document.getElementById('log');
  const fromTop = log?.scrollTop ? log.scrollHeight + log.scrollTop : undefined;
  return () => {
    if (document.activeElement === document.body) all(document, '#live a, #lists a').find((a) => a.getAttribute('href') === link)?.focus({ preventScroll: true });
    const grown = document.getElementById('log');
    if (grown && fromTop) grown.scrollTop = fromTop - grown.scrollHeight;
  };
}

// A poll that brings nothing new leaves the page, and any selection in it, alone. So does one
// that comes in the middle of a click or of a button's request, either of which would be lost.
let polled = '';
let restorePlace = () => {};
onHtmx('beforeSwap', (detail) => {
  if (!isPoll(detail.elt) || !detail.shouldSwap) return;
  document.querySelector('[data-until-polled]')?.remove();
  detail.shouldSwap = detail.xhr.responseText !== polled && !document.querySelector('main:active, #live form.htmx-request');
  if (!detail.shouldSwap) return;
  polled = detail.xhr.responseText;
  restorePlace = rememberPlace();
});

onHtmx('afterSwap', ({ requestConfig: { elt } }) => {
  showLocalTimes();
  if (isPoll(elt)) restorePlace();
  if (elt.dataset.thenFocus) document.getElementById(elt.dataset.thenFocus)?.focus();
});

document.addEventListener('change', revealChosen);

document.addEventListener('input', ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  unsaved ||= target.closest('[data-guards-changes]') !== null;
  if (target.closest('[data-outdates-preview]')) forgetPreview();
  const field = target.closest('[data-path]');
  if (field instanceof HTMLElement) showOrigin(field);
});

// A page that is served over plain HTTP has no navigator.clipboard. Where neither way works, the text stays selected.
/** @param {HTMLTextAreaElement} area */
async function copyText(area) {
  try {
    await navigator.clipboard.writeText(area.value);
  } catch {
    area.closest('details')?.setAttribute('open', '');
    area.select();
    if (!document.execCommand('copy')) return;
  }
  const [status] = all(document, '#copied');
  status.textContent = status.dataset.done ?? '';
}

document.addEventListener('click', ({ target }) => {
  if (!(target instanceof Element)) return;
  const copied = document.getElementById(target.closest('[data-copies]')?.getAttribute('data-copies') ?? '');
  if (copied instanceof HTMLTextAreaElement) void copyText(copied);
  if (target instanceof HTMLInputElement && target.type === 'file') { // else choosing the same file, now mended, is no change
    target.value = '';
    forgetPreview();
  }
  const toggle = target.closest('[data-toggles]');
  toggle?.setAttribute('aria-expanded', String(toggle.getAttribute('aria-expanded') !== 'true'));
  for (const menu of all(document, '.dropdown[open]')) menu.toggleAttribute('open', menu.contains(target));
});

/**
 * The id of the button that Enter presses in a field, where it must not send the form.
 * @param {EventTarget | null} field
 */
function buttonForEnter(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement) || field.type === 'file') return undefined;
  return field.dataset.enterClicks ?? field.form?.querySelector('[data-takes-enter]:enabled')?.id;
}

document.addEventListener('keydown', (event) => {
  const button = buttonForEnter(event.target);
  if (event.key === 'Enter' && button && !event.isComposing) {
    event.preventDefault();
    document.getElementById(button)?.click();
  } else if (event.key === 'Escape') {
    for (const menu of all(document, '.dropdown[open]')) menu.removeAttribute('open');
  }
});

addEventListener('beforeunload', (event) => {
  if (unsaved && !leaving) event.preventDefault();
});

// A page that the Back button restores has a used key in its form, and old figures.
addEventListener('pageshow', ({ persisted }) => {
  if (persisted) location.reload();
});

document.getElementById('zones')?.append(...Intl.supportedValuesOf('timeZone').map((name) => new Option(name)));
for (const input of all(document, '[data-own-zone]')) input.setAttribute('value', zone);
showLocalTimes();
revealChosen();
