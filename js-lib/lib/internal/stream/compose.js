const { invalidArgValue, missingArgs } = internalBinding('errors');
const Bridge = require('internal/stream/bridge');
const { from } = require('internal/stream/duplex-from');
const finished = require('internal/stream/finished');
const { run } = require('internal/stream/pipeline');
const { hasReadSide, isNodeStream, isReadable, isWritable, webKind } = require('internal/stream/status');

/** A Node stream that passes chunks to or from a web stream unchanged. @param {{ readable?: unknown }} stream */
function fromWeb(stream) {
  const { duplexFromWeb, readableFromWeb, writableFromWeb } = require('internal/web/streams/from-web');
  const kind = webKind(stream);
  if (kind === 'transform') return duplexFromWeb(stream, { objectMode: true, allowHalfOpen: true });
  return (kind === 'readable' ? readableFromWeb : writableFromWeb)(stream, { objectMode: true });
}

/**
 * One stream that writes to the first stage of a pipeline and reads from the last.
 * @param {...any} given
 * @returns {Duplex}
 */
function compose(...given) {
  if (given.length === 0) throw missingArgs('streams');
  if (given.length === 1) return from(given[0]);

  const last = given.length - 1;
  const stages = given.map((stage, index) => {
    if (typeof stage === 'function' && (index === 0 || index === last)) stage = from(stage);
    if (webKind(stage) && (index === 0 || index === last)) stage = fromWeb(stage);
    if (!isNodeStream(stage)) return stage;
    if (index < last && !isReadable(stage)) {
      throw invalidArgValue(`streams[${index}]`, given[index], 'must be readable');
    }
    if (index > 0 && !isWritable(stage)) throw invalidArgValue(`streams[${index}]`, given[index], 'must be writable');
    return stage;
  });

  const tail = run(stages, (/** @type {unknown} */ error) => {
    bridge.innerDone(error);
    if (!input && !output) bridge.destroy();
  });
  const input = isWritable(stages[0]) ? stages[0] : undefined;
  const output = hasReadSide(tail) && isReadable(tail) ? tail : undefined;
  const bridge = new Bridge(input, output, webKind(given[0]) ? {} : input, webKind(given[last]) ? {} : output);
  bridge.owns([tail]);
  if (input) finished(tail, () => bridge.inputDone());
  if (output) bridge.flowFrom(output);
  return bridge;
}

module.exports = { compose };
