// The `Interface` of `readline` itself, whose questions and completers use callbacks.
const inherit = require('internal/shared/inherit');
const { BaseInterface, ask, pose } = require('internal/readline/interface');

/** @typedef {ConstructorParameters<typeof BaseInterface>} Arguments @typedef {{ signal?: AbortSignal }} Options */

/** @this {LineReader} @param {Arguments} args */
function Interface(...args) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
  BaseInterface.apply(this, args);
  const { completer } = this;
  if (completer && completer.length !== 2) this.completer = (text, done) => done?.(null, completer(text));
}

/** @this {LineReader} @param {string} query @param {Options | Function} options @param {Function} [callback] */
function question(query, options, callback) {
  if (typeof options === 'function') pose(this, query, undefined, options);
  else if (typeof callback === 'function') pose(this, query, options?.signal, callback);
}

/** @this {LineReader} @param {string} query @param {Options} [options] */
function promisedQuestion(query, options) {
  return ask(this, query, options);
}

Interface.prototype.question = Object.assign(question, { [Symbol.for('nodejs.util.promisify.custom')]: promisedQuestion });
const InterfaceClass = inherit(Interface, BaseInterface);

module.exports = {
  Interface: InterfaceClass,
  createInterface: (/** @type {Arguments} */ ...args) => new InterfaceClass(...args),
  get promises() {
    return require('readline/promises');
  },
};
