// What sockets, lookups and children tell diagnostics channels and performance observers.
// Neither module is loaded for their sake.
const { diagnosticsActive } = internalBinding('events');

/** @param {string} name @param {object} message */
function publish(name, message) {
  if (diagnosticsActive()) require('diagnostics_channel').channel(name).publish(message);
}

/**
 * Times an operation up to its success.
 * @template {Function} Callback
 * @param {'dns' | 'net'} entryType
 * @param {string} name
 * @param {Callback} callback takes an error, or else the results
 * @param {(...results: any[]) => object} describe gives the entry's detail
 * @returns {Callback} to use in its place
 */
function timed(entryType, name, callback, describe) {
  if (!require.loaded('internal/perf/observer')) return callback;
  const { now } = internalBinding('perf_hooks');
  const { INTERNAL, PerformanceEntry } = require('internal/perf/entries');
  const startTime = now();
  /** @type {any} */
  const finish = (/** @type {unknown[]} */ ...args) => {
    if (!args[0]) {
      const fields = { name, entryType, startTime, duration: now() - startTime, detail: describe(...args.slice(1)) };
      require('internal/perf/observer').publish(new PerformanceEntry(INTERNAL, fields));
    }
    callback(...args);
  };
  return finish;
}

module.exports = { publish, timed };
