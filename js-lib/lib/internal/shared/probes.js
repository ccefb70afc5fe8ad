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
  if (!res) return req.destroyed ? 'over' : 'well';
  if (!isUnread(res) || res.readableEnded || req.upgradeOrConnect) return 'over';
  // One that the program has destroyed is done with. One whose connection has closed under it kept that until then.
  if (res.destroyed && (res.complete || !res.errored)) return 'over';
  const name = `${req.method} ${req.path}`;
  return { name, count: queueBehind(req), isLost: !req.socket || req.socket.destroyed };
}

/** @type {Probe<{ child: Child.Process, fd: number }>} */
function pipe({ child, fd }) {
  const socket = child.stdio?.[fd];
  const name = `${['stdin', 'stdout', 'stderr'][fd] ?? `descriptor ${fd}`} of ${child.spawnfile}`;
  if (!child._handle) return child.signalCode ? { name, isLost: true } : 'over';
  if (!socket || socket.destroyed || !isUnread(socket)) return 'over';
  return socket.readableLength >= socket.readableHighWaterMark ? { name } : 'well';
}

/** @type {Probe<LineReader>} */
const lines = () => ({ name: 'readline' });

module.exports = { lines, pipe, response };
