/* exported readCards */
/* global all, isShown, valueIn */

/** @type {Reader} */
function readCards(list, columns, root) {
  return all(list.rows, root).filter(isShown).map((element) => ({ element, values: columns.map((column) => valueIn(column, element)) }));
}
