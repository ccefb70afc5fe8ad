// Puts a TLSSocket's session on a connection that already exists: a net.Socket, or any other Duplex.

const net = require('net');

/**
 * What the binding writes to and reads from when the Duplex has no stream of ours to take over.
 * @param {Tls.Socket} socket @param {Net.Socket} duplex
 */
function adapt(socket, duplex) {
  duplex.pause();
  duplex.on('data', (/** @type {Buffer | string} */ chunk) => {
    if (typeof chunk !== 'string') socket.ssl?.receive(chunk);
    else socket.destroy(internalBinding('errors').nodeError('ERR_STREAM_WRAP'));
  });
  duplex.on('end', () => socket.ssl?.receive());
  return {
    write(/** @type {Buffer} */ records, /** @type {(error?: unknown) => void} */ done) {
      if (duplex.writable === false) done(true);
      else duplex.write(records, (/** @type {unknown} */ error) => setImmediate(done, error));
    },
    shutdown(/** @type {() => void} */ done) {
      if (duplex.destroyed || duplex.writableFinished) done();
      else duplex.once('finish', done).end();
    },
    setReading(/** @type {boolean} */ on) {
      if (on) duplex.resume();
      else duplex.pause();
    },
  };
}

/** @param {Tls.Socket} socket @param {Net.Socket} raw connected, if it is a net.Socket */
function takeOver(socket, raw) {
  // Plaintext that is still on its way out has to stay ahead of the handshake, which only `write` ensures.
  const direct = raw instanceof net.Socket && raw._handle?.attach && raw.writableLength === 0 ? raw._handle : null;
  socket._attach(socket._startSession(direct ?? adapt(socket, raw), false));
  if (direct && (raw.readableLength > 0 || raw._readableState.ended)) process.nextTick(passOnEarlyInput, socket, raw);
}

/** @param {Tls.Socket} socket @param {Net.Socket} raw which read ahead before it was taken over */
function passOnEarlyInput(socket, raw) {
  for (let chunk = raw.read(); chunk !== null; chunk = raw.read()) socket.ssl?.receive(chunk);
  if (raw._readableState.ended) socket.ssl?.receive();
}

/** @param {Tls.Socket} socket @param {Net.Socket} raw */
function wrap(socket, raw) {
  raw.on('error', (/** @type {Error} */ error) => socket.destroy(error));
  raw.on('close', () => socket.destroy());
  if (raw.destroyed) {
    process.nextTick(() => socket.destroy());
  } else if (raw instanceof net.Socket && (raw.connecting || !raw._handle)) {
    socket.connecting = true;
    raw.once('connect', () => {
      if (socket.destroyed) return;
      takeOver(socket, raw);
      socket.connecting = false;
      socket.emit('connect');
    });
  } else {
    takeOver(socket, raw);
  }
}

module.exports = { wrap };
