// The tables of `test.each`, and the titles that are made from their rows.

const { format } = require('util');

/** The rows of a table, which may be written as a tagged template with a line of headings. @param {unknown} table @param {unknown[]} cells */
function rowsOf(table, cells) {
  if (!Array.isArray(table)) throw new TypeError('`.each` must be called with an array or a tagged template');
  if (!('raw' in table)) return /** @type {unknown[]} */ (table);
  const headings = `${table[0]}`.split('|').map((heading) => heading.trim());
  if (cells.length % headings.length !== 0) throw new Error(`The table's last row lacks a value for '${headings.at(-1)}'`);
  return Array.from({ length: cells.length / headings.length }, (_, row) =>
    Object.fromEntries(headings.map((heading, column) => [heading, cells[row * headings.length + column]])),
  );
}

/**
 * Fills in `%s` and its like from a row's values in turn, and `$name.path` from the first of them.
 * @param {string} template
 * @param {unknown[]} values
 * @param {number} index
 * @param {(value: unknown, placeholder: string) => string | undefined} show How the runner shows a value, if not as `util.format` does.
 */
function fillTitle(template, values, index, show) {
  const [first] = values;
  let used = 0;
  return template.replace(/%[sdifjoOp#$%]|\$#|\$\w+(?:\.\w+)*/g, (placeholder) => {
    if (placeholder === '%%') return '%';
    if (placeholder.endsWith('#')) return `${index}`;
    if (placeholder === '%$') return `${index + 1}`;
    if (placeholder[0] === '%') {
      if (used === values.length) return placeholder;
      const value = values[used++];
      return show(value, placeholder) ?? format(placeholder, value);
    }
    const keys = placeholder.slice(1).split('.');
    const holder = [first, values].find((candidate) => typeof candidate === 'object' && candidate !== null && keys[0] in candidate);
    if (!holder) return placeholder;
    const value = keys.reduce((/** @type {unknown} */ object, key) => /** @type {Exports} */ (object)?.[key], holder);
    return show(value, '$') ?? String(value);
  });
}

module.exports = { fillTitle, rowsOf };
