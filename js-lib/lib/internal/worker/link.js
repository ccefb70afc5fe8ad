// Native ports used without a `MessagePort`, for what threads tell each other. A message is `[verb, ...arguments]`.
const binding = internalBinding('worker');

/** Starts a port, which does not hold the loop. @param {number} id @param {Record<string, Function>} handlers */
function serve(id, handlers) {
  binding.listen(id, handlers, (type, /** @type {[string, ...unknown[]]} */ message) => {
    if (type === 'message') Reflect.apply(handlers[message[0]], undefined, message.slice(1));
  });
  binding.setStarted(id, true);
}

/** Makes this thread reachable by `postMessageToThread`. @param {number} id */
function serveThreadMessages(id) {
  serve(id, lazy.functions({}, 'internal/worker/messaging', ['deliver']));
}

/** The work of a `postMessage` that was given `args`. @param {number} id @param {unknown[]} args */
function postTo(id, args) {
  if (args.length === 0) {
    throw internalBinding('errors').nodeError('ERR_MISSING_ARGS', 'Not enough arguments to MessagePort.postMessage');
  }
  const transfer = args[1] === undefined ? undefined : require('internal/worker/clone').toTransferList(args[1]);
  return binding.post(id, args[0], transfer) || undefined;
}

/**
 * Sends a copy of just these bytes: cloning a view would send the whole slab behind it.
 * @param {number} id @param {string} verb @param {Uint8Array} chunk @param {...unknown} rest
 */
function postBytes(id, verb, chunk, ...rest) {
  const bytes = new Uint8Array(chunk);
  binding.post(id, [verb, bytes, ...rest], [bytes.buffer]);
}

module.exports = { postBytes, postTo, serve, serveThreadMessages };
