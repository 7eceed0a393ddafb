/* exported endPage, markForWiping, seedSession, wipeIfMarked */

/**
 * Asks the tab's next document to forget this one. Clearing now would not do: pagehide
 * handlers write their state back. There are two marks, since they may overwrite either.
 * @param {string} mark
 * @param {string} nextUrl
 */
function markForWiping(mark, nextUrl) {
  window.name = mark;
  sessionStorage.setItem(mark, '');
  // From its own address the tab would only reload, or scroll to a fragment.
  if (nextUrl.split('#')[0] === location.href.split('#')[0]) history.replaceState(null, '', `?${mark}`);
}

/**
 * Ends all that runs in this document. The empty page that replaces it keeps the origin and the process.
 * @param {string} mark
 * @returns {boolean} Whether that is done already. A page without scripts is only erased, which is quicker.
 */
function endPage(mark) {
  // A cookie is written in the background, and could land after the runner has cleared them. Reading waits for it.
  const awaitCookies = () => location.origin === window.origin && document.cookie;
  awaitCookies();
  if (document.contentType !== 'text/html' || document.querySelector('script, iframe, frame, object, embed')) {
    for (const lastChance of ['pagehide', 'visibilitychange', 'unload']) addEventListener(lastChance, awaitCookies); // after the page's own
    location.replace('about:blank');
    return false;
  }
  document.open(); // removes every listener
  for (let timer = setTimeout(() => {}); timer > 0; timer--) clearTimeout(timer);
  history.replaceState(null, '', `?${mark}`); // from its own address the tab would only scroll to a fragment
  return true;
}

/** @param {string} mark */
function wipeIfMarked(mark) {
  if (window !== top) return;
  try {
    if (window.name !== mark && sessionStorage.getItem(mark) === null) return;
    window.name = '';
    sessionStorage.clear();
  } catch {
    // A sandboxed document has no storage.
  }
}

/**
 * @param {string} mark
 * @param {string} origin
 * @param {Record<string, string>} items
 */
function seedSession(mark, origin, items) {
  if (window !== top || location.origin !== origin) return;
  wipeIfMarked(mark); // a wipe that came later would take the login too
  for (const [key, value] of Object.entries(items)) if (sessionStorage.getItem(key) === null) sessionStorage.setItem(key, value);
}
