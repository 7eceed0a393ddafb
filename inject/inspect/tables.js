/* exported findTables */
/* global cellsOf, fieldsOf, headingsOf, isRecord, isShown, likenessTo, selectorFor, textOf, uniqueNames */

// Tables, be they of <table> or of roles. Component libraries draw the header and the body as a table each.

/** @param {any} row */
function isHeaderRow(row) {
  const cells = cellsOf([row])[0];
  return row.parentElement?.localName === 'thead' || (cells.length > 0 && cells.every((cell) => cell.matches('th, [role=columnheader]') || !textOf(cell)) && cells.some((cell) => cell.matches('th, [role=columnheader]')));
}

/**
 * Older sites make a header of ordinary cells, and only its looks tell.
 * @param {Element[]} rows
 */
function beginsWithHeader([first, second]) {
  const isBold = (/** @type {Element} */ cell) => Number(getComputedStyle(cell.querySelector('b, strong') ?? cell).fontWeight) >= 600;
  if (!second || /\d/.test(textOf(first))) return false;
  return /head|title/i.test(first.className.replace(second.className, '')) || ([...first.children].every(isBold) && ![...second.children].every(isBold));
}

/**
 * @param {Element} table
 * @param {number} width
 * @param {Map<Element, {header: Element[], body: Element[]}>} tables
 * @returns {Element[]} The rows of the nearest table that is only a header, and fits this one.
 */
function separateHeader(table, width, tables) {
  const maxLevels = 8, { left } = table.getBoundingClientRect();
  for (let around = table.parentElement, level = 0; around && level < maxLevels; around = around.parentElement, level++) {
    for (const [other, { header, body }] of tables) {
      if (body.length > 0 || header.length === 0 || !around.contains(other)) continue;
      const extra = headingsOf(header).length - width; // one more makes room for the scroll bar
      if ((extra === 0 || extra === 1) && Math.abs(other.getBoundingClientRect().left - left) < 40) return header;
    }
  }
  return [];
}

/**
 * @param {any[]} cells One column's.
 * @returns {Partial<Column> | undefined} Where its value is, if not in its text.
 */
function valueWithoutText(cells) {
  const image = cells.map((cell) => cell.querySelector('img')).find(Boolean);
  if (image?.alt && image.width <= 32) return { selector: 'img', attribute: 'alt', optional: true };
  if (image) return { selector: 'img', attribute: image.hasAttribute('data-src') ? 'data-src' : 'src', optional: true };
  return cells.every((cell) => cell.querySelector('input[type=checkbox]')) ? { selector: 'input[type=checkbox]', attribute: 'checked' } : undefined;
}

/**
 * @param {string[]} headings
 * @param {any[][]} grid
 * @returns {Column[]}
 */
function columnsUnder(headings, grid) {
  const leaves = headings.map((heading) => heading.split(' / ').at(-1) ?? '');
  return uniqueNames(headings.flatMap((heading, x) => {
    const cells = grid.flatMap((line) => line[x] ?? []), hasText = cells.some((cell) => textOf(cell)), isNamed = !/^( \d+)?$/.test(heading);
    const other = hasText ? undefined : valueWithoutText(cells);
    const selectsRows = other?.attribute === 'checked' && x === 0;
    if (cells.length === 0 || selectsRows || (!isNamed && !hasText && other?.attribute !== 'src')) return [];
    const isGrouped = leaves.filter((leaf) => leaf === leaves[x]).length === 1 && heading.split(' / ').length > 1 && headings.some((sibling, i) => i !== x && sibling.split(' / ')[0] === heading.split(' / ')[0]);
    return [{ name: isNamed ? (isGrouped ? leaves[x] : heading) : `column ${x + 1}`, heading, ...other }];
  })).map((column) => (column.heading === column.name ? { ...column, heading: undefined } : column));
}

/**
 * @param {Element[]} elements Every element of the page.
 * @returns {Candidate[]}
 */
function findTables(elements) {
  const rows = elements.filter((element) => element.matches('tr, [role=row]') && !element.closest('tfoot') && element.getBoundingClientRect().height > 1);
  const groups = Map.groupBy(rows, (row) => row.closest('table, [role=rowgroup], [role=grid], [role=table], [role=treegrid]') ?? /** @type {Element} */ (row.parentNode));
  // A body may have the role of a row group, and still be a part of its table.
  const tables = new Map([...Map.groupBy([...groups], ([group]) => (group.matches?.('thead, tbody') && group.closest('table')) || group)].map(([table, parts]) => {
    const own = parts.flatMap(([, members]) => members), count = own.findIndex((row) => !isHeaderRow(row) && textOf(row));
    const header = count < 0 ? own : own.slice(0, count === 0 && beginsWithHeader(own) ? 1 : count);
    return [table, { header: header.filter((row) => isHeaderRow(row) || textOf(row)), body: own.slice(header.length).filter((row) => !isHeaderRow(row)) }];
  }));
  return [...tables].flatMap(([table, parts]) => {
    const grid = cellsOf(parts.body), width = Math.max(0, ...grid.map((cells) => cells.length));
    const header = parts.header.length > 0 ? parts.header : separateHeader(table, width, tables), headings = headingsOf(header);
    const records = parts.body.filter((row, y) => isRecord(grid[y], headings.length || width) && textOf(row));
    const isLayout = header.length === 0 && records.some((row) => row.querySelector('table'));
    if (records.length === 0 || isLayout || table.getRootNode() !== records[0].getRootNode()) return [];
    if (!headings.some((heading) => heading.trim() && !/^ \d+$/.test(heading))) return [withoutHeadings(records)];
    return [{ records, columns: columnsUnder(headings, grid.filter((_, y) => records.includes(parts.body[y]))), locate: () => locateTable(records, parts.body, header) }];
  });
}

/**
 * The rows of such a table are read as cards are. Those that are built otherwise, such as one for each day, are no records.
 * @param {Element[]} rows
 * @returns {Candidate}
 */
function withoutHeadings(rows) {
  const likeness = likenessTo(rows), records = rows.filter((row) => likeness(row) >= 0.5);
  return { records, columns: fieldsOf(records.slice(0, 50)) };
}

/**
 * @param {Element[]} records
 * @param {Element[]} body The records, and the notes among them.
 * @param {Element[]} header
 */
function locateTable(records, body, header) {
  const isInBody = header[0].parentElement === records[0].parentElement, first = header.length === 1 ? ':first-child' : `:nth-child(-n+${header.length})`;
  const counts = (/** @type {Element} */ row) => isShown(row) && !body.includes(row) && Boolean(textOf(row));
  return {
    rows: selectorFor(records, { anchored: true, counts, suffix: isInBody ? `:not(${first})` : '' }),
    headings: selectorFor(header, { anchored: true, suffix: isInBody ? first : '' }),
  };
}
