// Lets an operation that is made of others be written once, as a generator, and offered in all three forms.
//
// The generator is given the native operations as `io`, and yields what each returns, as in
// `const stats = yield io.stat(path)`. For the sync form that is already the result; for the others it is a promise.

const { operations } = internalBinding('fs');
const { checkFunction } = internalBinding('validate');

const syncIo = operations('sync');
const asyncIo = operations('promise');

/** @template Result @param {FileSteps<Result>} steps */
function runSync(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

/** @template Result @param {FileSteps<Result>} steps */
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
 * @param {Promise<unknown>} promise @param {Function} callback
 */
function callBack(promise, callback) {
  promise.then(
    (value) => process.nextTick(callback, null, ...(value === undefined ? [] : [value])),
    (error) => process.nextTick(callback, error),
  );
}

/**
 * `plan` checks the arguments at once, and returns the steps. Its last argument is options, which may be left out.
 * @template Result @param {(io: FileIo, ...args: unknown[]) => FileSteps<Result>} plan
 */
function inAllForms(plan, callbackName = 'callback') {
  const optionsIndex = plan.length - 2;
  return {
    sync: (/** @type {unknown[]} */ ...args) => runSync(plan(syncIo, ...args)),
    promise: async (/** @type {unknown[]} */ ...args) => runAsync(plan(asyncIo, ...args)),
    callback: (/** @type {unknown[]} */ ...args) => {
      const count = typeof args[optionsIndex] === 'function' ? optionsIndex : optionsIndex + 1;
      const callback = checkFunction(args[count], callbackName);
      callBack(runAsync(plan(asyncIo, ...args.slice(0, count))), callback);
    },
  };
}

/** @param {number} milliseconds */
function sleepSync(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** The `code` of what an operation threw. @param {unknown} error */
const codeOf = (error) => /** @type {NodeError} */ (error).code;

module.exports = { asyncIo, callBack, codeOf, inAllForms, runAsync, runSync, sleepSync, syncIo };
