/* exported markForWiping, wipeIfMarked */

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
