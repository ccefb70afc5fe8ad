// How `minode doctor` tells that something is stuck. Only an examined run loads this, and it only reads.

/** Whether nothing has ever taken data from a stream, or asked to. @param {Readable} stream */
function isUnread(stream) {
  return !stream.readableDidRead && stream.readableFlowing !== true && stream.listenerCount('readable') === 0;
}

/** The requests that wait for a socket which `req` keeps. @param {Http.Request} req */
function queueBehind({ agent, socket }) {
  const name = /** @type {Http.ClientSocket} */ (socket)?._pool?.options._agentKey;
  return agent?.requests?.[name]?.length ?? 0;
}

/** @type {Probe<Http.Request>} */
function response(req) {
  const { res } = req;
  const name = `${req.method} ${req.path}`;
  if (!res && req.destroyed) return 'over';
  if (!res) return req.socket ? { trouble: req.writableEnded ? 'unanswered' : 'request unended', name } : 'well';
  if (!isUnread(res) || res.readableEnded || req.upgradeOrConnect) return 'over';
  // One that the program has destroyed is done with. One whose connection has closed under it kept that until then.
  if (res.destroyed && (res.complete || !res.errored)) return 'over';
  return { trouble: 'response unread', name, count: queueBehind(req), isLost: !req.socket || req.socket.destroyed };
}

/** @type {Probe<{ child: Child.Process, fd: number }>} */
function pipe({ child, fd }) {
  const socket = child.stdio?.[fd];
  const name = `${['stdin', 'stdout', 'stderr'][fd] ?? `descriptor ${fd}`} of ${child.spawnfile}`;
  if (!child._handle) return child.signalCode && fd > 0 ? { trouble: 'pipe unread', name, isLost: true } : 'over';
  if (!socket || socket.destroyed) return 'over';
  if (fd === 0) return socket.writableEnded ? 'over' : { trouble: 'input open', name };
  if (!isUnread(socket)) return 'over';
  return socket.readableLength >= socket.readableHighWaterMark ? { trouble: 'pipe unread', name } : 'well';
}

/** @type {Probe<Net.Socket>} */
function connection(socket) {
  if (socket.destroyed || !isUnread(socket)) return 'over';
  return socket.readableLength > 0 ? { trouble: 'socket unread', name: 'connection' } : 'well';
}

/** @type {Probe<LineReader>} */
const lines = () => ({ trouble: 'lines over', name: 'readline' });

module.exports = { connection, lines, pipe, response };
