const { checkString } = internalBinding('validate');
const { AsyncResource } = require('async_hooks');
const EventEmitter = require('events');

/** An emitter whose listeners run in the async context in which it was made. */
class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {string | { name?: string, triggerAsyncId?: number }} [options] or just the name */
  constructor(options = undefined) {
    if (typeof options === 'string') options = { name: options };
    if (new.target === EventEmitterAsyncResource) checkString(options?.name, 'options.name');
    super(options);
    const resource = new AsyncResource(options?.name || new.target.name, options);
    this.#resource = Object.defineProperty(resource, 'eventEmitter', { value: this });
  }

  /** @param {string | symbol} event @param {...unknown} args @returns {boolean} */
  emit(event, ...args) {
    return this.#resource.runInAsyncScope(super.emit, this, event, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = { EventEmitterAsyncResource };
