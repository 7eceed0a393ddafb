/* exported loadMore */
/* global clickNext, mayHaveEnded, nextControl */

// The last click may bring no rows, and only take the button away.
/** @type {Turn} */
function loadMore(page, rows, total) {
  return mayHaveEnded(() => clickNext(page, rows, total), () => !nextControl(page));
}
