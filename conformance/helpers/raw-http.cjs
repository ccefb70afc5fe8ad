// Speaks to an HTTP server in bytes.
const { once } = require('events');
const net = require('net');

/** Starts `server` on a free port, and gives the options that reach it. */
async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

/** Sends `text` and gives all that comes back until the server closes, with dates masked. */
async function converse(address, text) {
  const socket = net.connect(address).setEncoding('latin1');
  socket.write(text, 'latin1');
  let answer = '';
  for await (const chunk of socket) answer += chunk;
  return answer.replace(/^Date: .* GMT/gm, 'Date: -');
}

module.exports = { converse, listen };
