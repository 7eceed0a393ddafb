// The live view: draws the pictures that come over a WebSocket, and sends back what the person does.
// For pointing.js, #browser has the events live-open, live-picture and live-pointed.

/** @typedef {{url: string, dialog?: {kind: string, message: string}}} State */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`The page has no #${id}.`);
}

const browser = byId('browser', HTMLElement);
const address = byId('address', HTMLInputElement);
const picture = byId('picture', HTMLCanvasElement);
const keys = byId('keys', HTMLTextAreaElement);
const done = document.getElementById('done');
const ended = byId('ended', HTMLElement);
const question = byId('question', HTMLDialogElement);
const answer = byId('answer', HTMLInputElement);

/** @type {WebSocket | undefined} */
let socket;

/**
 * @param {string} action one of the executor's kinds of gesture
 * @param {object} [details]
 */
export function send(action, details) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ action, ...details }));
}

/**
 * @param {string} name
 * @param {unknown} [detail]
 */
const announce = (name, detail) => browser.dispatchEvent(new CustomEvent(`live-${name}`, { detail }));

/** @param {boolean} open */
function showOpen(open) {
  picture.hidden = !open;
  browser.classList.toggle('open', socket !== undefined && !('points' in browser.dataset)); // a script is made for the page at its full size
  byId('waiting', HTMLElement).hidden = socket !== undefined;
  byId('opening', HTMLElement).hidden = open || !socket;
  byId('open', HTMLElement).classList.toggle('primary', !open);
  for (const control of [keys, done, ...browser.querySelectorAll('[data-action]')]) control?.toggleAttribute('disabled', !open);
  announce('open', { connected: socket !== undefined, open });
}

/** On a phone the site's page gets the room that there is, since a desktop's page would be too small to read. */
function sizeForPhone() {
  if (getComputedStyle(browser).position !== 'fixed') return undefined;
  const { clientWidth, clientHeight } = byId('screen', HTMLElement);
  return { width: Math.max(clientWidth, 240), height: Math.max(clientHeight, 240) };
}

/** @param {string} note */
function showLoss(note) {
  const losses = byId('losses', HTMLElement);
  losses.append(`${note}\n`);
  losses.hidden = false;
}

/** @param {string} first the address to open */
function connect(first) {
  const opened = new WebSocket(location.origin.replace('http', 'ws') + browser.dataset.socket);
  let reason = browser.dataset.refused;
  let drawn = Promise.resolve();
  socket = opened;
  ended.hidden = true;
  showOpen(false);
  opened.onopen = () => {
    reason = browser.dataset.lost;
    send('open', { text: first, size: sizeForPhone() });
  };
  opened.onmessage = ({ data }) => {
    if (data instanceof Blob) {
      drawn = drawn.then(() => draw(data, opened));
      return;
    }
    /** @type {{state?: State, lost?: string, done?: boolean, ended?: string, pointed?: object}} */
    const message = JSON.parse(data);
    if (message.state) showState(message.state);
    if (message.pointed) announce('pointed', message.pointed);
    if (message.lost) showLoss(message.lost);
    if (message.done) location.assign(browser.dataset.next ?? '/');
    reason = message.done ? '' : message.ended ?? reason;
  };
  opened.onclose = () => {
    socket = undefined;
    showOpen(false);
    question.close();
    ended.textContent = reason ?? '';
    ended.hidden = !reason;
  };
}

/**
 * @param {Blob} jpeg
 * @param {WebSocket} from
 */
async function draw(jpeg, from) {
  const bitmap = await createImageBitmap(jpeg).catch(() => undefined); // the next picture makes up for a broken one
  if (!bitmap || from !== socket) return;
  picture.width = bitmap.width;
  picture.height = bitmap.height;
  picture.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
  if (picture.hidden) showOpen(true);
  announce('picture');
}

/** @param {State} state */
function showState({ url, dialog }) {
  if (document.activeElement !== address && url.startsWith('http')) address.value = url;
  if (!dialog || question.open) return;
  byId('question-text', HTMLElement).textContent = dialog.message;
  answer.hidden = dialog.kind !== 'prompt';
  answer.value = '';
  question.returnValue = '';
  question.showModal();
}

question.addEventListener('close', () => send('answer', { accept: question.returnValue === 'accept', text: answer.value }));

byId('address-bar', HTMLFormElement).addEventListener('submit', (event) => {
  event.preventDefault();
  const typed = address.value.trim();
  const text = typed.includes('://') ? typed : `https://${typed}`;
  address.blur();
  if (socket) send('open', { text });
  else connect(text);
});

done?.addEventListener('click', () => {
  keys.blur(); // it ends a word that the keyboard is still composing
  done.toggleAttribute('disabled', true);
  send('done');
});

/** @param {number} deltaY */
const scrollMiddle = (deltaY) => send('scroll', { x: 0.5, y: 0.5, deltaY });

/** @type {Record<string, () => void>} */
const buttons = {
  back: () => send('back'),
  reload: () => send('reload'),
  keyboard: () => keys.focus(),
  up: () => scrollMiddle(-400),
  down: () => scrollMiddle(400),
};
for (const [action, act] of Object.entries(buttons)) browser.querySelector(`[data-action=${action}]`)?.addEventListener('click', act);

/** @param {MouseEvent} event */
export function placeOf({ clientX, clientY }) {
  const box = picture.getBoundingClientRect();
  return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
}

// A pointer event does not count clicks, as a mouse event does.
let click = { at: -Infinity, x: 0, y: 0, count: 0 };
let held = false;

/**
 * A finger taps, or swipes to scroll, or holds for a moment and then drags as a mouse does.
 * @type {{start: PointerEvent, last: PointerEvent, swiping: boolean, holding: number} | undefined}
 */
let finger;
const holdDelay = 300;
const tapRadius = 10;

/** @param {PointerEvent} event */
function press(event) {
  const again = event.timeStamp - click.at < 400 && Math.hypot(event.clientX - click.x, event.clientY - click.y) < 5;
  click = { at: event.timeStamp, x: event.clientX, y: event.clientY, count: again ? click.count + 1 : 1 };
  held = true;
  const box = picture.getBoundingClientRect();
  Object.assign(keys.style, { left: `min(${event.clientX - box.left}px, 100% - 12em)`, top: `${event.clientY - box.top}px` });
  if (keys.classList.contains('composing')) keys.blur(); // the word belongs to the field that is being left
  if (event.pointerType === 'mouse') keys.focus({ preventScroll: true }); // on a phone, that would raise the keyboard at every tap
  send('press', { ...placeOf(event), clicks: click.count });
}

/** @param {PointerEvent} event */
function swipe(event) {
  if (!finger) return;
  const [deltaX, deltaY] = [finger.last.clientX - event.clientX, finger.last.clientY - event.clientY];
  if (!finger.swiping && Math.hypot(deltaX, deltaY) < tapRadius) return;
  clearTimeout(finger.holding);
  Object.assign(finger, { swiping: true, last: event });
  const scale = picture.width / picture.clientWidth;
  send('scroll', { ...placeOf(finger.start), deltaX: deltaX * scale, deltaY: deltaY * scale });
}

picture.addEventListener('pointerdown', (event) => {
  if (!event.isPrimary) clearTimeout(finger?.holding); // two fingers zoom
  if (event.button !== 0 || !event.isPrimary) return;
  picture.setPointerCapture(event.pointerId); // a slider may be dragged past the picture's edge
  if (event.pointerType === 'mouse') press(event);
  else finger = { start: event, last: event, swiping: false, holding: setTimeout(() => press(event), holdDelay) };
});

picture.addEventListener('mousedown', (event) => event.preventDefault()); // it would take the focus from the keys
picture.addEventListener('contextmenu', (event) => finger && event.preventDefault());

picture.addEventListener('pointermove', (event) => {
  if (!event.isPrimary) return;
  if (finger && !held) swipe(event);
  else send('move', { ...placeOf(event), held });
});

/** @param {PointerEvent} event */
function lift(event) {
  if (!event.isPrimary) return;
  clearTimeout(finger?.holding);
  if (finger && !finger.swiping && !held && event.type === 'pointerup') press(finger.start);
  if (held) send('release', { ...placeOf(event), clicks: click.count });
  held = false;
  finger = undefined;
}

picture.addEventListener('pointerup', lift);
picture.addEventListener('lostpointercapture', lift);

byId('screen', HTMLElement).addEventListener('wheel', (event) => {
  if (picture.hidden) return;
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;
  event.preventDefault();
  send('scroll', { ...placeOf(event), deltaX: event.deltaX * pixels, deltaY: event.deltaY * pixels });
}, { passive: false });

// A plain key is sent as a key, so that the page hears it. What an input method or a paste makes arrives as text.
keys.addEventListener('keydown', (event) => {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey; // AltGr is Control with Alt, and types
  const composed = event.isComposing || event.keyCode === 229 || ['Dead', 'Unidentified'].includes(event.key);
  const pastes = (command && event.key.toLowerCase() === 'v') || (event.shiftKey && event.key === 'Insert');
  if (composed || pastes || ['Control', 'Meta', 'Alt', 'AltGraph', 'Shift', 'CapsLock'].includes(event.key)) return;
  event.preventDefault();
  if (event.shiftKey && event.key === 'Escape') {
    (done ?? /** @type {HTMLElement} */ (browser.querySelector(':checked'))).focus();
    return;
  }
  const shift = event.shiftKey && (command || event.key.length > 1);
  send('key', { text: `${command ? 'Control+' : ''}${shift ? 'Shift+' : ''}${event.key}` });
});

// An on-screen keyboard names no keys, but says what they would do.
keys.addEventListener('beforeinput', (event) => {
  const key = { deleteContentBackward: 'Backspace', insertLineBreak: 'Enter' }[event.inputType];
  if (!key || keys.value) return;
  event.preventDefault();
  send('key', { text: key });
});

function sendText() {
  if (keys.value) send('insert', { text: keys.value });
  keys.value = '';
  keys.classList.remove('composing');
}

keys.addEventListener('compositionstart', () => keys.classList.add('composing'));
keys.addEventListener('compositionend', sendText);
keys.addEventListener('input', (event) => {
  if (!(/** @type {InputEvent} */ (event).isComposing)) sendText();
});
