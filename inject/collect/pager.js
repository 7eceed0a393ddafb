/* exported isEnabled, lastPage, nextControl */
/* global LIST, all, isShown, textOf, view */

// The control that leads on from a page, if it is there.
/** @type {(page: number) => any} */
function nextControl(page) {
  const wanted = LIST.numbered ? String(page + 1) : LIST.nextText;
  /** @type {(text: string) => boolean} */
  const fits = (text) => !wanted || text === wanted || (!LIST.numbered && /\p{L}/u.test(wanted) && text.length <= 40 && text.includes(wanted));
  return all(LIST.next ?? '', view.page()).findLast((control) => isShown(control) && fits(textOf(control) || control.value || ''));
}

/** @type {(control: any) => boolean} */
function isEnabled(control) {
  return Boolean(control) && [control, control.parentElement ?? control].every((element) =>
    !element.matches('[disabled]:not([disabled=false]), [aria-disabled=true]') && !/(^|[\s_-])disabled?(\s|$)/i.test(element.getAttribute('class') ?? ''));
}

// A full first page without a pager is more likely a changed site than the end of the list.
/** @type {(page: number, rows: Row[], total: number) => null} */
function lastPage(page, rows, total) {
  if (page > 1 || rows.length < LIST.pageSize || rows.length >= total || nextControl(page)) return null;
  throw new Error(`The pager is gone: nothing matches ${LIST.next}`);
}
