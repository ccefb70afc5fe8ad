// The events that only `WebSocket` fires.
const { Event } = require('internal/events/event-target');
const { exposeWebClass } = require('internal/shared/web-class');
const { checkCount } = require('internal/web/fetch/idl');

class CloseEvent extends Event {
  #wasClean;
  #code;
  #reason;

  /** @param {string} type @param {EventInit & { wasClean?: unknown, code?: unknown, reason?: unknown }} [init] */
  constructor(type, init = undefined) {
    checkCount(arguments.length, 1, 'CloseEvent constructor');
    super(type, init ?? undefined);
    const { wasClean, code, reason = '' } = init ?? {};
    this.#wasClean = Boolean(wasClean);
    this.#code = Number(code) & 0xffff;
    this.#reason = `${reason}`.toWellFormed();
  }

  get wasClean() {
    return this.#wasClean;
  }

  get code() {
    return this.#code;
  }

  get reason() {
    return this.#reason;
  }
}

/** Not a global in Node 24. */
class ErrorEvent extends Event {
  #error;

  /** @param {Error} error */
  constructor(error) {
    super('error');
    this.#error = error;
  }

  get message() {
    return this.#error.message;
  }

  get error() {
    return this.#error;
  }
}

exposeWebClass(CloseEvent);
exposeWebClass(ErrorEvent);

module.exports = { CloseEvent, ErrorEvent };
