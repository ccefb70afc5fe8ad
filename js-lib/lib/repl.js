// minode's own REPL is native, and a program cannot start another.

const { missing, missingClass } = require('internal/shared/unbuilt');

const METHODS = 'setupHistory clearBufferedCommand close createContext resetContext displayPrompt setPrompt complete defineCommand';

class Recoverable extends SyntaxError {
  /** @param {unknown} cause */
  constructor(cause) {
    super();
    this.err = cause;
  }
}

module.exports = {
  start: missing('repl.start', 6),
  writer: (/** @type {unknown} */ value) => require('util').inspect(value, { showProxy: true }),
  REPLServer: missingClass('repl.REPLServer', METHODS, require('events')),
  REPL_MODE_SLOPPY: Symbol('repl-sloppy'),
  REPL_MODE_STRICT: Symbol('repl-strict'),
  Recoverable,
  isValidSyntax: missing('repl.isValidSyntax', 1),
};
