const { notBuilt } = internalBinding('errors');
const Transform = require('internal/stream/transform');

class SpecReporter extends Transform {
  #formatter = require('internal/test/reporters/spec').format((text) => this.push(text));

  constructor() {
    super({ writableObjectMode: true });
  }

  /** @param {unknown} event @param {string} _ @param {() => void} done */
  _transform(event, _, done) {
    const { type, data } = /** @type {TestEvent} */ (event);
    this.#formatter.add(type, data);
    done();
  }

  /** @param {() => void} done */
  _flush(done) {
    this.#formatter.end();
    done();
  }
}

/** Works with or without `new`. */
function spec() {
  return new SpecReporter();
}

function lcov() {
  throw notBuilt('Code coverage');
}

/** A reporter that is a generator function of that name. @param {string} name */
function generatorFor(name) {
  /** @param {AsyncIterable<TestEvent>} source */
  async function* reporter(source) {
    /** @type {string[]} */
    const texts = [];
    const { format } = /** @type {{ format: TestFormat }} */ (require(`internal/test/reporters/${name}`));
    const formatter = format((text) => texts.push(text));
    for (const text of texts.splice(0)) yield text;
    for await (const { type, data } of source) {
      formatter.add(type, data);
      for (const text of texts.splice(0)) yield text;
    }
    formatter.end();
    for (const text of texts) yield text;
  }
  return Object.defineProperty(reporter, 'name', { value: name });
}

const [dot, junit, tap] = ['dot', 'junit', 'tap'].map(generatorFor);

module.exports = {
  get dot() {
    return dot;
  },
  get junit() {
    return junit;
  },
  spec,
  get tap() {
    return tap;
  },
  lcov,
};
Object.defineProperties(module.exports, { spec: { writable: false }, lcov: { writable: false } });
