/* exported scrollThenClick */
/* global LIST, all, clickNext, newRows */

// The list draws only the rows in view, so each page is scrolled through before the next is opened.
/** @type {Turn} */
async function scrollThenClick(page, rows, total) {
  const [box] = all(LIST.virtual ?? '', document), last = rows[rows.length - 1].element;
  if (box.scrollTop + box.clientHeight < box.scrollHeight - 2) {
    const more = await newRows(() => last.scrollIntoView({ behavior: 'instant' }), 1000);
    if (more.length > 0) return more;
  }
  box.scrollTo({ top: 0, behavior: 'instant' });
  return clickNext(page, rows, total);
}
