// How `util.inspect` shows URLs and their query parameters.

const { inspect, stripVTControlCharacters } = internalBinding('inspect');

const FIELDS = 'href origin protocol username password host hostname port pathname search searchParams hash'.split(' ');

/** @typedef {Required<InspectOptions>} Options */

/** @param {URL} url @param {number | null} depth @param {Options} options */
function showUrl(url, depth, options) {
  if ((depth ?? 0) < 0) return url;
  const fields = Object.fromEntries(FIELDS.map((field) => [field, Reflect.get(url, field)]));
  return `${url.constructor.name} ${inspect(fields, options)}`;
}

/** @param {number | null} depth @param {Options} options @returns {(value: unknown) => string} */
function inner(depth, options) {
  return (value) => inspect(value, { ...options, depth: depth === null ? null : depth - 1 });
}

/** @param {URLSearchParams} params @param {number | null} depth @param {Options} options */
function showParams(params, depth, options) {
  if ((depth ?? 0) < 0) return options.stylize('[Object]', 'special');
  const show = inner(depth, options);
  const entries = Array.from(params, ([name, value]) => `${show(name)} => ${show(value)}`);
  const line = entries.join(', ');
  const { name } = params.constructor;
  if (stripVTControlCharacters(line).length > options.breakLength) return `${name} {\n  ${entries.join(',\n  ')} }`;
  return line === '' ? `${name} {}` : `${name} { ${line} }`;
}

/** @param {{ [Symbol.toStringTag]: string }} iterator @param {number | null} depth @param {Options} options */
function showIterator(iterator, depth, options) {
  if ((depth ?? 0) < 0) return options.stylize('[Object]', 'special');
  const show = inner(depth, options);
  const items = internalBinding('url').remainingItems(iterator);
  const body = show(items).includes('\n') ? `\n  ${items.map(show).join(',\n  ')}` : ` ${items.map(show).join(', ')}`;
  return `${iterator[Symbol.toStringTag]} {${body} }`;
}

module.exports = { showUrl, showParams, showIterator };
