/* exported waitForValues */
/* global all, failure, isShown, readValue, sleep */

const VALUES_PATIENCE_MS = 15000;

// A page may draw its labels before its data has come, so blank values and a spinner are waited out for longer.
/** @type {(wanted: Value[]) => Promise<object>} */
async function waitForValues(wanted) {
  /** @type {(text: string | null) => boolean} */
  const isBlank = (text) => /^[-–—.…\s]*$/.test(text ?? '');
  const start = Date.now();
  let last = '', changed = start;
  for (; ; await sleep(100)) {
    const values = wanted.map((value) => readValue(value, document)), isLate = Date.now() - start > VALUES_PATIENCE_MS;
    if (JSON.stringify(values) !== last) [last, changed] = [JSON.stringify(values), Date.now()];
    const gone = wanted[values.every(isBlank) ? Math.max(values.indexOf(null), 0) : values.indexOf(null)];
    if (gone && isLate) throw failure(`The value "${gone.name}" is gone, or is not in one place only.`, document);
    const mayChange = values.some(isBlank) || all('[aria-busy=true], [class*=spinn], [class*=skeleton], [class*=loading]', document).some(isShown);
    if (!gone && (isLate || Date.now() - changed >= (mayChange ? 3000 : 300))) {
      return { data: Object.fromEntries(wanted.map(({ name }, i) => [name, values[i]])) };
    }
  }
}
