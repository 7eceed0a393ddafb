/* exported pauseAt */

/**
 * Stops the page at an early @run-at time. The runner checks where the page is before it
 * injects anything, so no other site's document ever holds the script.
 * @param {string} runAt
 * @param {() => void} pause Runs a debugger statement.
 */
function pauseAt(runAt, pause) {
  if (window !== top) return;
  if (runAt === 'document-end') {
    addEventListener('DOMContentLoaded', (event) => event.isTrusted && pause(), { capture: true });
  } else {
    // As in Chrome, document-start has the <html> element. Observers run before the page's first script.
    const observer = new MutationObserver(() => {
      if (!(runAt === 'document-start' ? document.documentElement : document.body)) return;
      observer.disconnect();
      document.querySelector('script[type=feedwright]')?.remove(); // see StopPoint in inject.go
      pause();
    });
    observer.observe(document, { childList: true, subtree: true });
  }
}
