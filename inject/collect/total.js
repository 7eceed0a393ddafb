/* exported totalIn */

// Reads the number of records from a text such as "1-10 of 57" or "共 57 条".
/** @type {(text: string) => number} */
function totalIn(text) {
  return Number(text.match(/(?:共|总数|\btotal|\d\s+of)\D{0,2}(\d[\d,]*)(?![\d,.+]|\s*(?:页|pages?))/i)?.[1].replaceAll(',', ''));
}
