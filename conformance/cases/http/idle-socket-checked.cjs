// An agent passes over an idle socket whose peer has closed or spoken, even before a poll has said so.
const { once } = require('events');
const http = require('http');
const https = require('https');
const net = require('net');
const tls = require('tls');
const { identity, listen } = require('../../helpers/tls.cjs');

const answer = (status) => `HTTP/1.1 ${status} X\r\nContent-Length: 0\r\n\r\n`;
const ACTS = {
  nothing() {},
  closes: (peer) => peer.destroy(),
  resets: (peer) => peer.resetAndDestroy(),
  speaks: (peer) => peer.write(answer(408)),
};

async function attempt(protocol, act) {
  const peers = [];
  const serve = (peer) => peers.push(peer.on('error', () => {}).on('data', () => peer.write(answer(200))));
  const server = protocol === https ? tls.createServer(identity('good'), serve) : net.createServer(serve);
  const agent = new protocol.Agent({ keepAlive: true, rejectUnauthorized: false });
  const options = { ...(await listen(server)), agent };
  const get = () =>
    new Promise((resolve) => {
      const req = protocol.get(options, (res) => resolve(`${res.resume().statusCode}, reused: ${req.reusedSocket}`));
      req.on('error', (error) => resolve(error.code));
    });
  await Promise.all([get(), once(agent, 'free')]);
  await new Promise(setImmediate);
  ACTS[act](peers[0]);
  await new Promise(process.nextTick);
  console.log(agent.protocol, act, await get());
  for (const closable of [agent, ...peers]) closable.destroy();
  server.close();
}

(async () => {
  for (const act of Object.keys(ACTS)) await attempt(http, act);
  for (const act of ['nothing', 'closes', 'speaks']) await attempt(https, act);
})();
