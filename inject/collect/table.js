/* exported cellsOf, headingsOf, isRecord, readTable */
/* global all, isShown, textOf, valueIn */

// Lays the rows out as a grid, in which a merged cell stands in each of its places.
/** @type {(rows: any[]) => any[][]} */
function cellsOf(rows) {
  const grid = rows.map(() => new Array(0));
  rows.forEach((row, y) => {
    const cells = row.cells ?? row.querySelectorAll('[role$=cell], [role=columnheader], [role=rowheader]');
    for (const cell of [...cells].filter(isShown)) {
      let x = 0;
      while (grid[y][x]) x++;
      for (const line of grid.slice(y, y + (cell.rowSpan || 1))) for (let i = 0; i < (cell.colSpan || 1); i++) line[x + i] = cell;
    }
  });
  return grid;
}

// A heading has the texts of all header rows, without sorting arrows. One that repeats gets a number.
/** @type {(rows: any[]) => string[]} */
function headingsOf(rows) {
  const grid = cellsOf(rows.filter(isShown));
  const tidy = (cell = null) => (cell ? textOf(cell).replace(/[\s:：←-⇿▲-◆⬆⬇\p{Co}]+$/u, '') : '');
  const texts = Array.from(grid[0] ?? [], (_, x) => [...new Set(grid.map((line) => tidy(line[x])))].filter(Boolean).join(' / '));
  return texts.map((text, x) => (texts.indexOf(text) === x ? text : `${text} ${texts.slice(0, x + 1).filter((other) => other === text).length}`));
}

// A row of one or two wide cells is a note, such as "No data".
/** @type {(cells: any[], width: number) => boolean} */
function isRecord(cells, width) {
  return new Set(cells).size * 2 > width;
}

// Columns are found by their headings, so they may change places.
/** @type {Reader} */
function readTable(list, columns, root) {
  const headings = headingsOf(all(list.headings ?? '', root));
  const rows = all(list.rows, root).filter(isShown).sort((a, b) => a.ariaRowIndex - b.ariaRowIndex);
  return cellsOf(rows).flatMap((cells, y) => {
    const values = columns.map((column) => {
      const cell = cells[headings.indexOf(column.heading ?? column.name)];
      return cell ? valueIn(column, cell) : null;
    });
    return isRecord(cells, headings.length) ? [{ element: rows[y], values }] : [];
  });
}
