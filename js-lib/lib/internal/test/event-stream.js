// The stream of a run's events.

const { Readable } = require('stream');

class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER });
  }

  _read() {}
}

/** An outlet that feeds a stream, on which each event is both emitted and readable. */
function streamOutlet() {
  const events = new TestsStream();
  let isClosed = false;
  return {
    events,
    /** @type {TestEmit} */
    emit(type, given) {
      if (isClosed) return;
      const data = given && { __proto__: null, ...given };
      events.emit(type, data);
      events.push({ __proto__: null, type, data });
    },
    async close() {
      if (!isClosed) events.push(null);
      isClosed = true;
    },
  };
}

module.exports = { streamOutlet };
