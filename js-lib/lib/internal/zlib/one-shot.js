// The functions that take a whole buffer. They need no stream, unless `info` asks to see one.
const { checkFunction } = internalBinding('validate');
const { open, toBytes } = require('internal/zlib/options');

/**
 * @param {ZlibKind} kind @param {ZlibOptions} [options]
 * @returns {{ job: ZlibJob, finish: (buffer: Buffer) => unknown }}
 */
function start(kind, options) {
  if (options?.info) return require('internal/zlib/streams').startWithInfo(kind, options);
  const job = open(kind, options);
  const finish = (/** @type {Buffer} */ buffer) => {
    job.handle.close();
    return buffer;
  };
  return { job, finish };
}

/**
 * @param {ZlibKind} kind @param {unknown} input @param {ZlibOptions | Function | undefined} options
 * @param {unknown} given @returns {void}
 */
function oneShot(kind, input, options, given) {
  if (typeof options === 'function') return oneShot(kind, input, undefined, options);
  const { job, finish } = start(kind, options);
  const callback = checkFunction(given, 'callback');
  // As a stream would: a trip for the data, then one to finish. Ending a stream with no chunk writes nothing.
  const flushes = input == null ? [job.finishFlush] : [job.flush, job.finishFlush];
  job.handle.process(toBytes(input ?? '', 'chunk'), flushes, job.limit, (error, buffer) => {
    const result = finish(buffer);
    if (error) callback(error);
    else callback(null, result);
  });
}

/** @param {ZlibKind} kind @param {unknown} input @param {ZlibOptions} [options] */
function oneShotSync(kind, input, options) {
  const { job, finish } = start(kind, options);
  return finish(job.handle.processSync(toBytes(input, 'buffer'), job.finishFlush, job.limit));
}

module.exports = { oneShot, oneShotSync };
