// Where a console's text goes when that is a stream rather than one of the process's own descriptors.

const { colorDepth } = internalBinding('console');

/** @param {Writable & Terminal} stream @returns {boolean} */
function wantsColors(stream) {
  if (process.env.FORCE_COLOR !== undefined) return colorDepth() > 2;
  return Boolean(stream?.isTTY) && (typeof stream.getColorDepth !== 'function' || stream.getColorDepth() > 2);
}

function ignore() {}

class Outlet {
  /** @param {Writable & Terminal} stream @param {ConsoleOptions} [settings] */
  constructor(stream, { ignoreErrors = true, colorMode = 'auto', inspectOptions } = {}) {
    this.stream = stream;
    this.ignoreErrors = ignoreErrors;
    this.colorMode = colorMode;
    this.inspectOptions = inspectOptions instanceof Map ? inspectOptions.get(stream) : inspectOptions;
  }

  options() {
    const colors = this.colorMode === 'auto' ? wantsColors(this.stream) : this.colorMode;
    return colors ? { colors, ...this.inspectOptions } : this.inspectOptions;
  }

  /** @param {string} text */
  write(text) {
    const { stream } = this;
    if (!this.ignoreErrors) {
      stream.write(text);
      return;
    }
    try {
      if (stream.listenerCount('error') === 0) stream.once('error', ignore);
      stream.write(text, this.#absorbLateError);
    } catch (error) {
      // Running out of stack is the caller's bug, not the stream's.
      if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') throw error;
    } finally {
      stream.removeListener('error', ignore);
    }
  }

  /** A write's callback hears of a failure just before the stream emits it. */
  #absorbLateError = (/** @type {unknown} */ error) => {
    if (error && this.stream.listenerCount('error') === 0) this.stream.once('error', ignore);
  };
}

/** @param {Writable & Terminal} stream */
function outletFor(stream) {
  return new Outlet(stream);
}

/** @param {Writable & Terminal} stream */
function clearScreen(stream) {
  if (!stream.isTTY || process.env.TERM === 'dumb') return;
  stream.write('\x1b[1;1H');
  stream.write('\x1b[0J');
}

module.exports = { Outlet, outletFor, clearScreen, wantsColors };
