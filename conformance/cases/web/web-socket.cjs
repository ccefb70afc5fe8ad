// The WebSocket client, against a server that speaks in raw frames.
const { createHash } = require('crypto');
const { once } = require('events');
const { report, withServer } = require('../../helpers/web.cjs');

const frame = (first, payload) => Buffer.concat([Buffer.of(first, Buffer.byteLength(payload)), Buffer.from(payload)]);
const CLOSE = frame(0x88, Buffer.from('\x0f\xa0bye', 'latin1'));

/** What each path sends behind its handshake. */
const SCRIPTS = {
  '/echo': [],
  '/fragments': [frame(0x01, 'one '), frame(0x89, 'ping'), frame(0x80, 'two'), CLOSE],
  '/bad-text': [frame(0x81, Buffer.of(0xff))],
  '/bad-opcode': [frame(0x83, '')],
  '/bad-key': [],
};

function upgrade(request, socket) {
  const key = request.url === '/bad-key' ? '' : request.headers['sec-websocket-key'];
  const accept = createHash('sha1').update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  const chosen = request.headers['sec-websocket-protocol'] ? 'sec-websocket-protocol: second\r\n' : '';
  const head = `HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: websocket\r\nsec-websocket-accept: ${accept}\r\n${chosen}\r\n`;
  socket.write(Buffer.concat([Buffer.from(head), ...SCRIPTS[request.url]]));
  let input = Buffer.alloc(0);
  socket.on('error', () => {}).on('end', () => socket.end()).on('data', (chunk) => {
    for (input = Buffer.concat([input, chunk]); input.length >= 6 + (input[1] & 127); input = input.subarray(6 + (input[1] & 127))) {
      const payload = input.subarray(6, 6 + (input[1] & 127)).map((byte, index) => byte ^ input[2 + (index % 4)]);
      if (input[0] === 0x8a) console.log('pong', `${payload}`);
      else if (request.url === '/echo') socket.write(frame(input[0], payload));
      if (input[0] === 0x88) socket.end();
    }
  });
}

async function observe(socket) {
  console.log(new URL(socket.url).pathname);
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('open', () => console.log('open', socket.readyState, socket.protocol));
  socket.addEventListener('message', ({ data }) => console.log('message', data));
  socket.addEventListener('error', ({ error }) => console.log('error', error.name));
  const { code, reason, wasClean } = await new Promise((resolve) => (socket.onclose = resolve));
  console.log('close', code, reason, wasClean, socket.readyState);
}

withServer((_, response) => response.setHeader('connection', 'close').end(), async (url, server) => {
  await observe(new WebSocket(`${url}/no-upgrade`));
  const sockets = [];
  server.on('upgrade', upgrade).on('connection', (socket) => sockets.push(socket));

  const echo = new WebSocket(`${url}/echo`, ['first', 'second']);
  const closed = observe(echo);
  await report('early send', () => echo.send('a'));
  await once(echo, 'open');
  await report('bad code', () => echo.close(1001));
  for (const data of ['é', new Blob(['blob']), Uint8Array.of(1, 2), 'last']) echo.send(data);
  echo.onmessage = ({ data }) => data === 'last' && echo.close(3000, 'done');
  await closed;

  for (const path of ['/fragments', '/bad-text', '/bad-opcode', '/bad-key']) await observe(new WebSocket(url + path));
  sockets.forEach((socket) => socket.destroy());
  await report('fragment', () => new WebSocket(`${url}/#a`));
  await report('repeated protocol', () => new WebSocket(url, ['a', 'A']));
});
