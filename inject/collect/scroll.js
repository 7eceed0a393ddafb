/* exported scrollOn */
/* global LIST, mayHaveEnded, newRows */

// Only silence shows the end of an endless list, so the last wait takes its whole time.
/** @type {Turn} */
function scrollOn(page, rows) {
  const last = rows[rows.length - 1].element;
  const scroll = () => {
    last.scrollIntoView({ behavior: 'instant' });
    if (LIST.virtual) return; // it draws only the rows in view, so a jump would miss some
    for (let box = last; box; box = box.parentElement ?? box.getRootNode().host) box.scrollTo({ top: box.scrollHeight, behavior: 'instant' });
  };
  return mayHaveEnded(() => newRows(scroll, page === 1 ? 5000 : 10000), () => true);
}
