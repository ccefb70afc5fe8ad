// Echoes over plain and secure WebSockets: fragments, compression, pings, streams, refusals and closing.
import { on, once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import WebSocket, { WebSocketServer, createWebSocketStream } from 'ws';
import { identity, pem } from '../../../helpers/tls.cjs';

const LARGE = Buffer.alloc(100_000, 'large message ');

async function serve(server, options) {
  const sockets = new WebSocketServer({ server, ...options }).on('connection', (socket) => {
    socket.on('error', (error) => console.log('server error', error.code));
    socket.on('message', (data, binary) => socket.send(data, { binary }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { address: `127.0.0.1:${server.address().port}`, stop: () => sockets.close(() => server.close()) };
}

async function converse(scheme, server, perMessageDeflate) {
  const { address, stop } = await serve(server, { perMessageDeflate });
  const client = new WebSocket(`${scheme}://${address}/path`, ['chat'], {
    ca: pem('root.crt'),
    servername: 'localhost',
  });
  const messages = on(client, 'message');
  await once(client, 'open');
  console.log(scheme, client.protocol, client.extensions, client.readyState);

  client.send('héllo');
  client.send(Float32Array.of(0.5, 1));
  client.send('in ', { fin: false });
  client.send('parts', { fin: true });
  client.send(LARGE);
  for await (const [data, isBinary] of messages) {
    if (data.equals(LARGE)) break;
    console.log(isBinary ? data : data.toString());
  }

  client.ping('anyone?');
  console.log('pong', String(await once(client, 'pong')));
  client.close(4000, 'done');
  console.log('close', String(await once(client, 'close')));
  stop();
}

await converse('ws', http.createServer(), false);
await converse('ws', http.createServer(), { threshold: 0 });
await converse('wss', https.createServer(identity('good')), true);

const verifyClient = ({ req }) => req.url !== '/private';
const { address, stop } = await serve(http.createServer(), { maxPayload: 10, verifyClient });
console.log(String(await once(new WebSocket(`ws://${address}/private`), 'error')));

const stream = createWebSocketStream(new WebSocket(`ws://${address}`), { encoding: 'utf8' });
console.log('stream', await stream.end('streamed').toArray());

const greedy = new WebSocket(`ws://${address}`);
greedy.onopen = () => greedy.send(LARGE.subarray(0, 11));
greedy.addEventListener('close', ({ code, wasClean }) => {
  console.log('too large', code, wasClean);
  stop();
});
