// The `Interface` of `readline` itself, whose questions and completers use callbacks.
const BaseInterface = require('internal/readline/interface');

/** @type {OpenClass} */
const Interface = /** @type {any} */ (function (/** @type {any[]} */ ...args) {
  if (!(this instanceof Interface)) return new Interface(...args);
  BaseInterface.apply(this, args);
  /** @type {Function | undefined} */
  const completer = this.completer;
  if (completer && completer.length !== 2) {
    this.completer = (/** @type {string} */ text, /** @type {Function} */ done) => done(null, completer(text));
  }
});

Object.setPrototypeOf(Interface, BaseInterface);
Object.setPrototypeOf(Interface.prototype, BaseInterface.prototype);

/**
 * @this {AnyStream}
 * @param {string} query
 * @param {any} options
 * @param {(line: string) => void} [callback]
 */
function question(query, options, callback) {
  const answer = typeof options === 'function' ? options : callback;
  if (typeof answer === 'function') BaseInterface.pose(this, query, options?.signal, answer);
}

/**
 * @this {AnyStream}
 * @param {string} query
 * @param {{ signal?: AbortSignal }} [options]
 */
question[Symbol.for('nodejs.util.promisify.custom')] = function (query, options) {
  return BaseInterface.ask(this, query, options);
};

Interface.prototype.question = question;

module.exports = {
  Interface,
  createInterface: (/** @type {any[]} */ ...args) => new Interface(...args),
  get promises() {
    return require('readline/promises');
  },
};
