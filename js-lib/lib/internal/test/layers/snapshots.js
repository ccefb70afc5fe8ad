// The snapshot matchers of jest and vitest. Snapshots are read and never written.

const path = require('path');
const { isFile, once, readText } = require('internal/test/layers/project');

/** @param {string} text */
const normalised = (text) => text.replace(/\r\n?/g, '\n').trim();

/** An inline snapshot without the indentation of the code around it. @param {string} text */
function unindented(text) {
  const [, indent] = /^[ \t]*\r?\n(?:[ \t]*\r?\n)*([ \t]+)/.exec(text) ?? [];
  return indent ? text.replaceAll(`\n${indent}`, '\n') : text;
}

/** @param {unknown} value @returns {value is Exports} */
const isPlain = (value) => typeof value === 'object' && value !== null && !('asymmetricMatch' in value);

/** `value`, with matchers in place of the properties that vary. @param {unknown} value @param {unknown} matchers @returns {unknown} */
function withMatchers(value, matchers) {
  if (!isPlain(value) || !isPlain(matchers)) return matchers;
  const copy = Object.assign(Array.isArray(value) ? [] : {}, value);
  for (const key of Object.keys(matchers)) copy[key] = withMatchers(value[key], matchers[key]);
  return copy;
}

/** Prints a spy with its calls. @type {SnapshotPlugin} */
const spyPlugin = {
  test: (value) => Boolean(/** @type {Spy} */ (value)?._isMockFunction),
  serialize(value, config, indentation, depth, seen, print) {
    const spy = /** @type {Spy} */ (value);
    const name = spy.getMockName();
    const label = `[MockFunction${/^(jest|vi)\.fn\(\)$/.test(name) ? '' : ` ${name}`}]`;
    if (spy.mock.calls.length === 0) return label;
    const record = print({ calls: spy.mock.calls, results: spy.mock.results }, config, indentation, depth, seen);
    return `${label} ${record.replace(/^Object /, '')}`;
  },
};

class Snapshots {
  /** The serializers, the latest first. */
  plugins = [spyPlugin];
  /** The names under which each test has taken snapshots so far. @type {Map<TestNode, string[]>} */
  #taken = new Map();

  /** @param {string} testFile @param {SnapshotStyle} style */
  constructor(testFile, style) {
    this.testFile = testFile;
    this.style = style;
    this.stored = once(() => {
      const file = path.join(path.dirname(testFile), '__snapshots__', `${path.basename(testFile)}.snap`);
      /** @type {Record<string, string | undefined>} */
      const stored = Object.create(null);
      if (isFile(file)) new Function('exports', readText(file))(stored);
      return stored;
    });
  }

  /** Forgets what a test has taken, before it is tried again. @param {TestNode} test */
  rewind(test) {
    this.#taken.delete(test);
  }

  /** @param {TestNode} test @param {string | undefined} hint */
  #nextKey(test, hint) {
    const name = this.style.nameOf(test, hint);
    this.#taken.set(test, [...(this.#taken.get(test) ?? []), name]);
    return `${name} ${[...this.#taken.values()].flat().filter((other) => other === name).length}`;
  }

  /**
   * @param {MatcherContext} context
   * @param {unknown} value
   * @param {{ properties?: unknown, hint?: string, source?: { text: string | undefined }, isRaw?: boolean }} how `source` is for one that is not in the snapshot file.
   * @returns {MatcherResult}
   */
  #match(context, value, { properties, hint, source, isRaw }) {
    if (context.isNot) throw new Error('A snapshot matcher cannot be used with `not`');
    const test = this.style.currentTest();
    const key = this.#nextKey(test, hint);
    const show = (/** @type {unknown} */ shown) => this.style.print(shown, this.plugins, context);
    if (properties !== undefined) {
      const { iterableEquality, subsetEquality } = context.utils;
      if (!context.equals(value, properties, [iterableEquality, subsetEquality])) {
        return { pass: false, message: () => `Snapshot \`${key}\` needs the properties ${show(properties)}\nbut got ${show(value)}` };
      }
      value = withMatchers(value, properties);
    }
    const stored = source ? source.text : (this.stored()[key] ?? this.stored()[key.replaceAll('\n', '\\n')]);
    if (stored === undefined) {
      // The runners write a new snapshot and pass, except in CI.
      const note = `Snapshot \`${key}\` does not exist and was not compared. Run ${this.style.runner} to write it.`;
      test.diagnostics.push(note);
      return { pass: !process.env.CI || process.env.CI === 'false', message: () => note };
    }
    const [actual, expected] = [normalised(isRaw && typeof value === 'string' ? value : show(value)), normalised(stored)];
    const message = () => `Snapshot \`${key}\` does not match.\n\nSnapshot: ${expected}\n\nReceived: ${actual}`;
    return { pass: actual === expected, message, actual, expected };
  }

  /** @param {MatcherContext} context @param {unknown} received @param {{ hint?: string, source?: { text: string | undefined } }} how */
  #matchThrown(context, received, how) {
    if (context.promise) return this.#match(context, this.style.shownOf(received), how);
    if (typeof received !== 'function') throw new TypeError('The received value must be a function');
    try {
      received();
    } catch (error) {
      return this.#match(context, this.style.shownOf(error), how);
    }
    throw new Error('The received function did not throw');
  }

  /** What to give `expect.extend`. @returns {Record<string, Matcher>} */
  matchers() {
    const snapshots = this;
    const textIn = (/** @type {unknown[]} */ args) => args.find((arg) => typeof arg === 'string');
    const propertiesIn = (/** @type {unknown[]} */ [first]) => (typeof first === 'object' ? first : undefined);
    const inlineIn = (/** @type {unknown[]} */ args) => {
      const text = textIn(args);
      return { text: text && unindented(text) };
    };
    return {
      toMatchSnapshot(value, ...args) {
        return snapshots.#match(this, value, { properties: propertiesIn(args), hint: textIn(args) });
      },
      toMatchInlineSnapshot(value, ...args) {
        return snapshots.#match(this, value, { properties: propertiesIn(args), source: inlineIn(args) });
      },
      toThrowErrorMatchingSnapshot(value, ...args) {
        return snapshots.#matchThrown(this, value, { hint: textIn(args) });
      },
      toThrowErrorMatchingInlineSnapshot(value, ...args) {
        return snapshots.#matchThrown(this, value, { source: inlineIn(args) });
      },
      async toMatchFileSnapshot(value, name) {
        const file = path.resolve(path.dirname(snapshots.testFile), `${name}`);
        return snapshots.#match(this, value, { source: { text: isFile(file) ? readText(file) : undefined }, isRaw: true });
      },
    };
  }
}

module.exports = { Snapshots };
