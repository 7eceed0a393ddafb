/* exported scrollOn */
/* global mayHaveEnded, newRows */

// Only silence shows the end of an endless list, so the last wait takes its whole time.
/** @type {Turn} */
function scrollOn(page, rows) {
  const last = rows[rows.length - 1].element;
  const scrollToEnd = () => {
    for (let box = last; box; box = box.parentElement ?? box.getRootNode().host) box.scrollTo({ top: box.scrollHeight, behavior: 'instant' });
  };
  return mayHaveEnded(async () => {
    // A list may draw only the rows in view, and then a jump to its end would miss some.
    const near = await newRows(() => last.scrollIntoView({ behavior: 'instant' }), 1000);
    return near.length > 0 ? near : newRows(scrollToEnd, page === 1 ? 4000 : 9000);
  }, () => true);
}
