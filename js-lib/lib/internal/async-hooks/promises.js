// What happens to promises, for `createHook` and `v8.promiseHooks`. The host reports it only while somebody listens.
const binding = internalBinding('async_context');
const { scope } = require('internal/async-hooks/scope');

/** Replaced, never changed, so that a listener that adds another does not disturb the round. @type {PromiseListener[]} */
let listeners = [];

/** Its constructor returns what it is given, so that a subclass can put private fields on any object. */
const Stamp = /** @type {new (target: object) => object} */ (
  /** @type {unknown} */ (
    function (/** @type {object} */ target) {
      return target;
    }
  )
);

class Tracked extends Stamp {
  /** @type {AsyncRecord} */
  #record = { id: binding.newTaskId(), trigger: scope.id(), resource: this, type: 'PROMISE' };

  /** @param {object} promise */
  static recordOf(promise) {
    return (#record in promise ? promise : new Tracked(promise)).#record;
  }
}

/** @type {PromiseWatcher} */
const watcher = {
  made(promise, parent) {
    const trigger = parent && Tracked.recordOf(parent).id;
    const record = Tracked.recordOf(promise);
    record.trigger = trigger ?? record.trigger;
    for (const listener of listeners) listener.made?.(record, parent);
    return record;
  },
  resolved(promise) {
    const record = Tracked.recordOf(promise);
    if (record.isResolved) return;
    record.isResolved = true;
    for (const listener of listeners) listener.resolved?.(record);
  },
  recordOf: Tracked.recordOf,
};

/** @param {'entered' | 'left'} moment @param {AsyncRecord} record */
function tellOfHandler(moment, record) {
  // The handler's result resolves the promise just after this, but in Node that comes first.
  if (moment === 'left') watcher.resolved(record.resource);
  for (const listener of listeners) listener[moment]?.(record);
}

/** @param {PromiseListener} listener @param {boolean} isOn */
function listen(listener, isOn) {
  const hadAny = listeners.length > 0;
  listeners = listeners.filter((other) => other !== listener).concat(isOn ? [listener] : []);
  if (hadAny !== listeners.length > 0) binding.watchPromises(hadAny ? undefined : watcher);
}

module.exports = { listen, tellOfHandler };
