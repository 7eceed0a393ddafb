// The live login: draws the pictures that come over a WebSocket, and sends back what the person does.

/** @typedef {{url: string, dialog?: {kind: string, message: string}}} State */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`The page has no #${id}.`);
}

const browser = byId('browser', HTMLElement);
const address = byId('address', HTMLInputElement);
const picture = byId('picture', HTMLCanvasElement);
const keys = byId('keys', HTMLTextAreaElement);
const done = byId('done', HTMLButtonElement);
const ended = byId('ended', HTMLElement);
const question = byId('question', HTMLDialogElement);
const answer = byId('answer', HTMLInputElement);

/** @type {WebSocket | undefined} */
let socket;

/**
 * @param {string} action one of those in package screen
 * @param {object} [details]
 */
function send(action, details) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ action, ...details }));
}

/** @param {boolean} open */
function showOpen(open) {
  picture.hidden = !open;
  byId('waiting', HTMLElement).hidden = socket !== undefined;
  byId('opening', HTMLElement).hidden = open || !socket;
  byId('open', HTMLElement).classList.toggle('primary', !open);
  for (const control of [keys, done, ...browser.querySelectorAll('[data-action]')]) control.toggleAttribute('disabled', !open);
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
    send('open', { text: first });
  };
  opened.onmessage = ({ data }) => {
    if (data instanceof Blob) {
      drawn = drawn.then(() => draw(data, opened));
      return;
    }
    /** @type {{state?: State, done?: boolean, ended?: string}} */
    const message = JSON.parse(data);
    if (message.state) showState(message.state);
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

done.addEventListener('click', () => {
  done.disabled = true;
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
for (const [action, press] of Object.entries(buttons)) browser.querySelector(`[data-action=${action}]`)?.addEventListener('click', press);

/** @param {MouseEvent} event */
function placeOf({ clientX, clientY }) {
  const box = picture.getBoundingClientRect();
  return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
}

// A pointer event does not count clicks, as a mouse event does.
let click = { at: -Infinity, x: 0, y: 0, count: 0 };
let held = false;

picture.addEventListener('pointerdown', (event) => {
  if (event.button !== 0 || !event.isPrimary) return;
  const again = event.timeStamp - click.at < 400 && Math.hypot(event.clientX - click.x, event.clientY - click.y) < 5;
  click = { at: event.timeStamp, x: event.clientX, y: event.clientY, count: again ? click.count + 1 : 1 };
  held = true;
  picture.setPointerCapture(event.pointerId); // a slider may be dragged past the picture's edge
  Object.assign(keys.style, { left: `min(${event.offsetX}px, 100% - 12em)`, top: `${event.offsetY}px` });
  if (event.pointerType === 'mouse') keys.focus({ preventScroll: true }); // on a phone, that would raise the keyboard at every tap
  send('press', { ...placeOf(event), clicks: click.count });
});

picture.addEventListener('mousedown', (event) => event.preventDefault()); // it would take the focus from the keys
picture.addEventListener('pointermove', (event) => send('move', { ...placeOf(event), held }));

picture.addEventListener('lostpointercapture', (event) => {
  if (held) send('release', { ...placeOf(event), clicks: click.count });
  held = false;
});

picture.addEventListener('wheel', (event) => {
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
    done.focus();
    return;
  }
  const shift = event.shiftKey && (command || event.key.length > 1);
  send('key', { text: `${command ? 'Control+' : ''}${shift ? 'Shift+' : ''}${event.key}` });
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
