/* exported openInput */

/**
 * Tells the runner of the script's clicks and keys, and of the downloads that the page asks for.
 * @param {Send} send
 * @param {ReturnType<typeof openCallers>} callers
 */
function openInput(send, callers) {
  // What the page begins within this time of a click, or of the answer to a click's request, is the click's doing.
  const reactionMs = 100;
  const later = setTimeout;
  /** @type {WeakSet<Document>} */
  const watched = new WeakSet();

  /** The timer runs in the page, so the time stretches while the page is busy. */
  const awaitReaction = () => later(() => send('reacted'), reactionMs);

  /** @param {Event} event */
  function onInput(event) {
    if (!event.isTrusted && !callers.scriptIsRunning()) return;
    const link = event.type === 'click' && event.composedPath().find((node) => Reflect.get(node, 'localName') === 'a');
    send('input', link ? String(Reflect.get(link, 'href')) : '');
    awaitReaction();
  }

  /** @param {Document | null | undefined} page Null for a frame of another origin. */
  function watch(page) {
    const view = page?.defaultView;
    if (!view || watched.has(page)) return;
    watched.add(page);
    for (const type of ['pointerdown', 'mousedown', 'click', 'dblclick', 'keydown', 'keyup', 'input', 'change', 'submit']) view.addEventListener(type, onInput, true);
    // The browser reports a download only once the server has answered.
    Reflect.get(view, 'navigation')?.addEventListener?.('navigate', (/** @type {any} */ event) => {
      if (event.isTrusted && event.downloadRequest !== null) send('downloading', event.destination.url.split('#')[0].slice(0, 200));
    });
    const watchFrame = (/** @type {EventTarget | null} */ frame) => watch(/** @type {HTMLIFrameElement} */ (frame).contentDocument);
    page.querySelectorAll('iframe, frame').forEach(watchFrame);
    page.addEventListener('load', (event) => watchFrame(event.target), true);
  }

  return { start: () => watch(document), awaitReaction };
}
