// Native ports used without a `MessagePort`, for what threads tell each other. A message is `[verb, ...arguments]`.

const binding = internalBinding('worker');

/**
 * Starts a port, which does not hold the loop.
 * @param {number} id
 * @param {Record<string, Function>} handlers
 */
function serve(id, handlers) {
  binding.listen(id, handlers, (type, message) => {
    if (type === 'message') Reflect.apply(handlers[message[0]], undefined, message.slice(1));
  });
  binding.setStarted(id, true);
}

/**
 * Makes this thread reachable by `postMessageToThread`.
 * @param {number} id
 */
function serveThreadMessages(id) {
  serve(id, lazy.functions({}, 'internal/worker/messaging', ['deliver']));
}

module.exports = { serve, serveThreadMessages };
