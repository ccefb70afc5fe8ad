// What sockets, lookups and children tell diagnostics channels and performance observers.
// Neither module is loaded for their sake.
const { diagnosticsActive } = internalBinding('events');

/** @param {string} name @param {object} message */
function publish(name, message) {
  if (diagnosticsActive()) require('diagnostics_channel').channel(name).publish(message);
}

/**
 * Times an operation up to its success, and gives a callback to use in the place of `callback`.
 * @template {unknown[]} Args an error, or else the results @param {'dns' | 'net'} entryType @param {string} name
 * @param {(...args: Args) => unknown} callback
 * @param {(...args: NoInfer<Args>) => object} describe gives the entry's detail @returns {(...args: Args) => unknown}
 */
function timed(entryType, name, callback, describe) {
  if (!require.loaded('internal/perf/observer')) return callback;
  const { now } = internalBinding('perf_hooks');
  const { INTERNAL, PerformanceEntry } = require('internal/perf/entries');
  const startTime = now();
  return (...args) => {
    if (!args[0]) {
      const fields = { name, entryType, startTime, duration: now() - startTime, detail: describe(...args) };
      require('internal/perf/observer').publish(new PerformanceEntry(INTERNAL, fields));
    }
    callback(...args);
  };
}

module.exports = { publish, timed };
