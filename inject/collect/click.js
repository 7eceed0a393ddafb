/* exported clickNext */
/* global isEnabled, lastPage, newRows, nextControl, sleep */

/** @type {Turn} */
async function clickNext(page, rows, total) {
  // A pager may be disabled for a moment after its rows have come.
  for (let tries = 0; tries < 15; tries++, await sleep(100)) {
    const control = nextControl(page);
    if (isEnabled(control)) return newRows(() => control.click());
  }
  return lastPage(page, rows, total);
}
