// `console.table`.

const { inspect, stringWidth } = internalBinding('inspect');
const { isMap, isMapIterator, isSet, isSetIterator } = internalBinding('types');

/** @typedef {Map<string, string[]>} Columns Cells by heading. */

/** @param {Columns} columns @param {number} height */
function draw(columns, height) {
  const cells = Array.from(columns, ([heading, column]) => [
    heading,
    ...Array.from({ length: height }, (_, row) => column[row] ?? ''),
  ]);
  const widths = cells.map((column) => column.reduce((widest, cell) => Math.max(widest, stringWidth(cell)), 0));
  /** @param {string} corners Left, middle and right. */
  const rule = (corners) => corners[0] + widths.map((width) => '─'.repeat(width + 2)).join(corners[1]) + corners[2];
  const [head, ...body] = cells[0].map((_, row) => {
    const padded = cells.map((column, at) => column[row] + ' '.repeat(widths[at] - stringWidth(column[row])));
    return `│ ${padded.join(' │ ')} │`;
  });
  return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

/** @param {object} data @param {(value: unknown) => string} show @returns {Columns} */
function collectionColumns(data, show) {
  const [hasKeys, items] = internalBinding('console').preview(data);
  const columns = new Map([['(iteration index)', items.map((_, index) => show(index))]]);
  if (hasKeys) columns.set('Key', items.map(([key]) => show(key)));
  return columns.set('Values', items.map(([, value]) => show(value)));
}

/**
 * @param {object} data @param {string[] | undefined} properties @param {(value: unknown) => string} show
 * @returns {Columns}
 */
function recordColumns(data, properties, show) {
  const names = Object.keys(data);
  /** @type {Record<string, string[]>} */
  const byProperty = Object.create(null);
  /** @type {string[]} */
  const primitives = [];
  for (const [row, name] of names.entries()) {
    const item = Reflect.get(data, name);
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && properties === undefined) primitives[row] = show(item);
    for (const key of properties ?? (isPrimitive ? [] : Object.keys(item))) {
      (byProperty[key] ??= [])[row] = !isPrimitive && Object.hasOwn(item, key) ? show(item[key]) : '';
    }
  }
  const columns = new Map([['(index)', names], ...Object.entries(byProperty)]);
  return primitives.length > 0 ? columns.set('Values', primitives) : columns;
}

/**
 * What to log for `data`: a table if it is an object, else `data` itself.
 * @param {unknown} data @param {string[] | undefined} properties @param {boolean} colors
 */
function tabulate(data, properties, colors) {
  if (properties !== undefined) internalBinding('validate').checkArray(properties, 'properties');
  if (typeof data !== 'object' || data === null) return data;

  /** @param {unknown} value */
  function show(value) {
    const isWide =
      typeof value === 'object' && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, colors });
  }

  const isCollection = [isMap, isSet, isMapIterator, isSetIterator].some((test) => test(data));
  const columns = isCollection ? collectionColumns(data, show) : recordColumns(data, properties, show);
  return draw(columns, [...columns.values()][0].length);
}

module.exports = { tabulate };
