// The spec and TAP formats. Each method returns the text to print.

const { checkOneOf } = internalBinding('validate');
const { inspect } = internalBinding('inspect');

/** @typedef {import('./report').Result} Result */

/** @param {number} duration */
function milliseconds(duration) {
  return Number(duration.toFixed(6));
}

/** Both formats announce a test before the first result inside it. */
class Headings {
  /** @type {string[]} */
  #open = [];

  /**
   * The names in `path` that have not been announced yet, each with its depth. The last name is then closed.
   * @param {string[]} path
   * @returns {[depth: number, name: string][]}
   */
  enter(path) {
    const fresh = [...path.entries()].slice(this.#open.length);
    this.#open = path.slice(0, -1);
    return fresh;
  }
}

class Spec {
  #headings = new Headings();
  /** @type {Result[]} */
  #failures = [];

  /** @param {string} color @param {string} text */
  #paint(color, text) {
    return require('internal/util/style_text').styleText(color, text);
  }

  /** @param {Result} result */
  #line({ path, duration, skip, todo, failure }) {
    const [mark, color] = skip ? ['﹣', 'gray'] : !failure ? ['✔', 'green'] : todo ? ['⚠', 'yellow'] : ['✖', 'red'];
    const reason = skip || todo;
    const directive = reason ? ` # ${reason === true ? (skip ? 'SKIP' : 'TODO') : reason}` : '';
    return `${this.#paint(color, `${mark} ${path.at(-1)}`)} ${this.#paint('gray', `(${milliseconds(duration)}ms)`)}${directive}\n`;
  }

  /** @param {Result} result */
  result(result) {
    const { path, diagnostics, failure } = result;
    const indent = '  '.repeat(path.length - 1);
    if (failure && failure.kind !== 'subtestsFailed') this.#failures.push(result);
    const fresh = this.#headings.enter(path).filter(([depth]) => depth < path.length - 1);
    const headings = fresh.map(([depth, name]) => `${'  '.repeat(depth)}▶ ${name}\n`);
    return [...headings, indent, this.#line(result), ...diagnostics.map((text) => indent + this.note(text))].join('');
  }

  /** @param {string} text */
  note(text) {
    return `${this.#paint('blue', `ℹ ${text}`)}\n`;
  }

  /** @param {object} counts @param {number} duration */
  summary(counts, duration) {
    const lines = Object.entries({ ...counts, duration_ms: milliseconds(duration) }).map((entry) =>
      this.note(entry.join(' ')),
    );
    if (this.#failures.length > 0) lines.push(`\n${this.#paint('red', '✖ failing tests:')}\n`);
    for (const result of this.#failures) {
      const place = result.location?.replace(/^file:\/\//, '').replace(`${process.cwd()}/`, '');
      lines.push(
        `\n${place ? `test at ${place}\n` : ''}${this.#line(result)}${result.failure?.shown.replace(/^/gm, '  ')}\n`,
      );
    }
    return lines.join('');
  }
}

/** @param {unknown} text */
function escapeTap(text) {
  return String(text).replace(/[\\#]/g, '\\$&').replaceAll('\n', '\\n');
}

/** @param {string} key @param {unknown} value @returns {string[]} */
function yaml(key, value) {
  if (value === undefined) return [];
  const lines = Array.isArray(value) ? value : String(value).split('\n');
  if (!Array.isArray(value) && lines.length === 1) return [`${key}: ${inspect(value, { breakLength: Infinity })}`];
  return lines.length === 0 ? [] : [`${key}: |-`, ...lines.map((line) => `  ${line}`)];
}

class Tap {
  #headings = new Headings();
  /** How many results there have been at each open depth. */
  #numbers = [0];
  #header = 'TAP version 13\n';

  /** @param {string[]} lines */
  #text(lines) {
    const text = `${this.#header}${lines.join('\n')}\n`;
    this.#header = '';
    return text;
  }

  /** @param {Result} result */
  result({ path, isSuite, children, duration, skip, todo, diagnostics, location, failure }) {
    const depth = path.length - 1;
    const number = (this.#numbers[depth] ?? 0) + 1;
    this.#numbers = [...Array.from({ length: depth }, (_, level) => this.#numbers[level] ?? 0), number];
    const reason = skip || todo;
    const directive = reason ? ` # ${skip ? 'SKIP' : 'TODO'}${reason === true ? '' : ` ${escapeTap(reason)}`}` : '';
    const details = { duration_ms: milliseconds(duration), type: isSuite ? 'suite' : 'test' };
    if (failure) {
      const { kind, message, code = 'ERR_TEST_FAILURE', stack } = failure;
      Object.assign(details, { location, failureType: kind, error: message, code, stack });
    }
    const block = ['---', ...Object.entries(details).flatMap(([key, value]) => yaml(key, value)), '...'];
    const lines = [
      ...(children > 0 ? [`    1..${children}`] : []),
      `${failure ? 'not ok' : 'ok'} ${number} - ${escapeTap(path.at(-1))}${directive}`,
      ...block.map((line) => `  ${line}`),
      ...diagnostics.map((text) => `# ${escapeTap(text)}`),
    ];
    const headings = this.#headings
      .enter(path)
      .map(([level, name]) => `${'    '.repeat(level)}# Subtest: ${escapeTap(name)}`);
    return this.#text([...headings, ...lines.map((line) => '    '.repeat(depth) + line)]);
  }

  /** @param {string} text */
  note(text) {
    return this.#text([`# ${escapeTap(text)}`]);
  }

  /** @param {object} counts @param {number} duration */
  summary(counts, duration) {
    const totals = Object.entries({ ...counts, duration_ms: milliseconds(duration) }).map(
      (entry) => `# ${entry.join(' ')}`,
    );
    return this.#text([`1..${this.#numbers[0]}`, ...totals]);
  }
}

/** The reporter that `--test-reporter` asks for. */
function createReporter() {
  const name = checkOneOf(internalBinding('process').flag('--test-reporter') ?? 'spec', '--test-reporter', [
    'spec',
    'tap',
  ]);
  return name === 'tap' ? new Tap() : new Spec();
}

module.exports = { createReporter };
