const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { inspect } = internalBinding('inspect');
const { checkBoolean, checkObject, checkOneOf, checkString } = internalBinding('validate');

const HEX_COLOR = /^#(?:[\da-f]{3}){1,2}$/i;
const NORMAL_INTENSITY = 22;

/** The codes that switch `format` on and off. @param {string} format @returns {[number | string, number]} */
function codesOf(format) {
  if (typeof format === 'string' && HEX_COLOR.test(format)) {
    const digits = format.length === 4 ? format.replace(/\w/g, '$&$&') : format;
    const channels = [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
    return [`38;2;${channels.join(';')}`, 39];
  }
  if (typeof format === 'string' && format[0] === '#') {
    throw invalidArgValue('format', format, 'must be a valid hex color (#RGB or #RRGGBB)');
  }
  if (typeof format !== 'string' || !Object.hasOwn(inspect.colors, format))
    checkOneOf(format, 'format', Object.getOwnPropertyNames(inspect.colors));
  return inspect.colors[format];
}

/**
 * Styled text inside `text` ends by switching a style off, so the outer one is switched on again there.
 * @param {string} text
 * @param {[number | string, number]} codes
 */
function resumeAfterNested(text, [on, off]) {
  return text.replaceAll(`\x1b[${off}m`, (close, at) => {
    if (at + close.length === text.length) return close;
    return `${off === NORMAL_INTENSITY ? close : ''}\x1b[${on}m`;
  });
}

/**
 * @param {string | string[]} format @param {string} text
 * @param {{ validateStream?: boolean, stream?: Writable & Terminal }} [options]
 */
function styleText(format, text, options = {}) {
  checkString(text, 'text');
  checkObject(options, 'options');
  const { validateStream = true } = options;
  checkBoolean(validateStream, 'options.validateStream');
  const stream = validateStream ? (options.stream ?? process.stdout) : undefined;
  if (stream !== undefined && typeof stream.write !== 'function' && typeof stream.pipe !== 'function') {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const codes = [format]
    .flat()
    .filter((name) => name !== 'none')
    .map(codesOf);
  if (stream && !require('internal/console/outlet').wantsColors(stream)) return text;
  const inner = codes.reduce(resumeAfterNested, text);
  return codes.reduceRight((styled, [on, off]) => `\x1b[${on}m${styled}\x1b[${off}m`, inner);
}

module.exports = { styleText };
