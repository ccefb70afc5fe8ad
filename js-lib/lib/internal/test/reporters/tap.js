// The Test Anything Protocol, version 13.

const { inspect } = internalBinding('inspect');
const { isDate, isNativeError } = internalBinding('types');
const { causeOf } = require('internal/test/reporters/text');

/** @type {Record<string, string>} */
const CONTROLS = { '\b': 'b', '\f': 'f', '\t': 't', '\n': 'n', '\r': 'r', '\v': 'v' };
const ONE_LINE = { breakLength: Infinity };
const SPECIAL = /[\b\f\t\n\r\v\\#]/g;

/** The backslash that spells a control character is escaped in its turn. @param {string} special */
const spell = (special) => (special in CONTROLS ? `\\\\${CONTROLS[special]}` : `\\${special}`);

/** @param {unknown} text */
const escape = (text) => String(text).replace(SPECIAL, spell);

/** @param {unknown} value @returns {value is Error} */
const isError = (value) => value instanceof Error || isNativeError(value);

/** @param {string} key @param {string[]} lines */
const nested = (key, lines) => [key, ...lines.map((line) => `  ${line}`)];

/**
 * @param {string} key @param {unknown} value @param {unknown[]} [holders] The objects that it is inside.
 * @returns {string[]}
 */
function yaml(key, value, holders = []) {
  if (value === undefined) return [];
  if (value === null) return [`${key}: ~`];
  if (typeof value === 'string' && value.includes('\n')) return nested(`${key}: |-`, value.split(/\r?\n/));
  if (typeof value !== 'object') return [`${key}: ${inspect(value, ONE_LINE)}`];
  if (holders.includes(value)) return [`${key}: <Circular>`];
  if (isDate(value)) return [`${key}: ${inspect(value)}`];
  const inside = [...holders, value];
  if (isError(value)) return nested(`${key}:`, errorFields(value.message, value, inside));
  return nested(
    `${key}:`,
    Object.entries(value).flatMap(([name, each]) => yaml(name, each, inside)),
  );
}

/** @param {string} message @param {Error} error @param {unknown[]} holders */
function errorFields(message, error, holders) {
  const { code, name, expected, actual, operator, stack } = Object(error);
  const frames = `${stack}`.split('\n').filter((line) => /^ +at /.test(line) && !line.includes('node:'));
  const compared = 'expected' in error && 'actual' in error ? { expected, actual, operator } : {};
  const fields = { error: message, code, name: name === 'Error' ? undefined : name, ...compared };
  const lines = Object.entries(fields).flatMap(([key, value]) => yaml(key, value, holders));
  return frames.length === 0
    ? lines
    : [
        ...lines,
        ...nested(
          'stack: |-',
          frames.map((line) => line.trim().slice('at '.length)),
        ),
      ];
}

/** @param {TestEventData} data */
function detailsOf({ details, file, line, column }) {
  const lines = [...yaml('duration_ms', details?.duration_ms), ...yaml('type', details?.type)];
  const error = details?.error;
  if (error === undefined) return lines;
  if (file !== undefined) lines.push(...yaml('location', `${file}:${line}:${column}`));
  for (const [key, value] of Object.entries(error))
    if (key !== 'code' && key !== 'cause') lines.push(...yaml(key, value));
  const cause = causeOf(error);
  if (!isError(cause))
    return [...lines, ...yaml('error', error.message), ...yaml('code', Object(cause).code ?? error.code)];
  const fields = errorFields(cause.message, cause, [cause]);
  if (Reflect.get(cause, 'code') === undefined)
    fields.splice(yaml('error', cause.message).length, 0, ...yaml('code', error.code));
  return [...lines, ...fields];
}

/** @param {TestEventData} data */
function directiveOf({ skip, todo, expectFailure }) {
  const [word, reason] = skip ? ['SKIP', skip] : todo ? ['TODO', todo] : ['EXPECTED FAILURE', expectFailure];
  return reason ? ` # ${word}${reason === true ? '' : ` ${escape(reason)}`}` : '';
}

/** @type {TestFormat} */
function format(write) {
  write('TAP version 13\n');
  return {
    add(type, data = {}) {
      const indent = '    '.repeat(Math.max(data.nesting ?? 0, 0));
      if (type === 'test:start') write(`${indent}# Subtest: ${escape(data.name)}\n`);
      else if (type === 'test:plan') write(`${indent}1..${data.count}\n`);
      else if (type === 'test:diagnostic' || type === 'test:log') write(`${indent}# ${escape(data.message)}\n`);
      else if (type === 'test:stdout' || type === 'test:stderr') {
        for (const line of `${data.message}`.split(/\r?\n/)) if (line !== '') write(`# ${escape(line)}\n`);
      } else if (type === 'test:pass' || type === 'test:fail') {
        const verdict = type === 'test:pass' ? 'ok' : 'not ok';
        write(`${indent}${verdict} ${data.testNumber} - ${escape(data.name)}${directiveOf(data)}\n`);
        write(`${indent}  ${['---', ...detailsOf(data), '...'].join(`\n${indent}  `)}\n`);
      }
    },
    end() {},
  };
}

module.exports = { format };
