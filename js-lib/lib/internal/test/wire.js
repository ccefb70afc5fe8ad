// How events travel from the process of a test file to the one that started it: as marked lines of its standard
// output, which keeps them in order with what the tests print.

const { inspect } = internalBinding('inspect');

const MARK = '\0minode-test ';
/** The variable by which a parent says that its outlet ignores progress. */
const NO_PROGRESS = 'MINODE_TEST_NO_PROGRESS';

/** Taken now, since tests may mock them. */
const { parse, stringify } = JSON;

/**
 * @typedef {{ error: [name: string, message: string, stack: unknown], fields: [string, boolean, Packed][] }
 *   | { plain: string | boolean | null } | { cloned: string } | { shown: string }} Packed
 */

/**
 * Any value as JSON. An error keeps its own properties, which cloning would lose.
 * @param {unknown} value @returns {Packed}
 */
function pack(value, holders = new Set()) {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return { plain: value };
  try {
    if (!(value instanceof Error)) return { cloned: internalBinding('worker').serialize(value).toString('base64') };
    if (holders.has(value)) return { shown: '[Circular]' };
    const keys = Object.getOwnPropertyNames(value).filter((key) => key !== 'stack' && key !== 'message');
    const isListed = (/** @type {string} */ key) => Object.prototype.propertyIsEnumerable.call(value, key);
    return {
      error: [`${value.name}`, `${value.message}`, value.stack],
      fields: keys.map((key) => [key, isListed(key), pack(Reflect.get(value, key), new Set(holders).add(value))]),
    };
  } catch {
    return { shown: inspect(value) };
  }
}

/** @param {Packed} packed @returns {unknown} */
function unpack(packed) {
  if ('plain' in packed) return packed.plain;
  if ('cloned' in packed) return internalBinding('worker').deserialize(Buffer.from(packed.cloned, 'base64'));
  if ('shown' in packed) return Object.create({ [Symbol.for('nodejs.util.inspect.custom')]: () => packed.shown });
  const [name, message, stack] = packed.error;
  const Class = { [name]: class extends Error {} }[name];
  const error = new (
    [TypeError, RangeError, SyntaxError, ReferenceError, Error].find((each) => each.name === name) ?? Class
  )(message);
  Object.defineProperty(Class.prototype, 'name', { value: name, writable: true, configurable: true });
  for (const [key, enumerable, field] of packed.fields) {
    Object.defineProperty(error, key, { value: unpack(field), enumerable, writable: true, configurable: true });
  }
  return Object.assign(error, { stack });
}

/** `data` with the values that are the program's passed through `convert`. */
function converted(/** @type {TestEventData} */ data, /** @type {(value: any) => any} */ convert) {
  if ('data' in data) return { ...data, data: convert(data.data) };
  return data.details?.error ? { ...data, details: { ...data.details, error: convert(data.details.error) } } : data;
}

/** An outlet to the process that started this one. @returns {TestOutlet} */
function open() {
  const isWorker = internalBinding('worker').threadId !== 0;
  const write = isWorker ? process.stdout.write.bind(process.stdout) : require('internal/stdio').writeUnseen;
  let unsent = '';
  return {
    ignoresProgress: process.env[NO_PROGRESS] !== undefined,
    emit(type, data) {
      unsent += `${MARK}${stringify([type, data && converted(data, pack)])}\n`;
      // A verdict follows at once.
      if (type === 'test:start') return;
      write(unsent);
      unsent = '';
    },
    async close(success) {
      if (!success) process.exitCode = 1;
    },
  };
}

/** Splits a child's output into events and plain text, however it is cut into chunks. */
class Reader {
  #rest = '';

  /** @param {TestEmit} onEvent @param {(text: string) => void} onText */
  constructor(onEvent, onText) {
    this.onEvent = onEvent;
    this.onText = onText;
  }

  /** @param {string} chunk */
  push(chunk) {
    const whole = chunk.lastIndexOf('\n') + 1;
    if (whole === 0) return void (this.#rest += chunk);
    const [text, ...marked] = (this.#rest + chunk.slice(0, whole)).split(MARK);
    this.#rest = chunk.slice(whole);
    this.#text(text);
    for (const piece of marked) {
      const end = piece.indexOf('\n') + 1;
      this.#event(piece.slice(0, end));
      this.#text(piece.slice(end));
    }
  }

  end() {
    this.#text(this.#rest);
  }

  /** @param {string} text */
  #text(text) {
    if (text !== '') this.onText(text);
  }

  /** @param {string} line */
  #event(line) {
    let event;
    try {
      event = parse(line);
    } catch {
      // Another process that shares the pipe wrote into the middle of it.
      return this.#text(line);
    }
    this.onEvent(event[0], event[1] && converted(event[1], unpack));
  }
}

module.exports = { NO_PROGRESS, Reader, open };
