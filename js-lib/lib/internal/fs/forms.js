// Lets an operation that is made of others be written once, as a generator, and offered in all three forms.
//
// The generator is given the native operations as `io`, and yields what each returns, as in
// `const stats = yield io.stat(path)`. For the sync form that is already the result; for the others it is a promise.

const { operations } = internalBinding('fs');
const { checkFunction } = internalBinding('validate');

/** @typedef {Record<string, (...args: any[]) => any>} Io */
/** @typedef {Generator<any, any, any>} Steps */

const syncIo = operations('sync');
const asyncIo = operations('promise');

/** @param {Steps} steps */
function runSync(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

/** @param {Steps} steps */
async function runAsync(steps) {
  let step = steps.next();
  while (!step.done) {
    step = await Promise.resolve(step.value).then(
      (value) => steps.next(value),
      (error) => steps.throw(error),
    );
  }
  return step.value;
}

/**
 * Calls back on a tick, so that what the callback throws is an uncaught exception and not a rejection.
 * @param {Promise<unknown>} promise
 * @param {Function} callback
 */
function callBack(promise, callback) {
  promise.then(
    (value) => process.nextTick(callback, null, ...(value === undefined ? [] : [value])),
    (error) => process.nextTick(callback, error),
  );
}

/** @param {(io: Io, ...args: any[]) => Steps} plan Checks the arguments at once, and returns the steps. */
function inAllForms(plan) {
  return {
    /** @param {any[]} args */
    sync: (...args) => runSync(plan(syncIo, ...args)),
    /** @param {any[]} args */
    promise: async (...args) => runAsync(plan(asyncIo, ...args)),
    /** @param {any[]} args */
    callback: (...args) => {
      const callback = checkFunction(args.pop(), 'callback');
      callBack(runAsync(plan(asyncIo, ...args)), callback);
    },
  };
}

module.exports = { asyncIo, callBack, inAllForms, runAsync, runSync, syncIo };
