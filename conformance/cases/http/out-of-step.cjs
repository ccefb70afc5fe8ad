// Input that would make one side frame a message otherwise than the other does.
const { once } = require('events');
const http = require('http');
const net = require('net');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const response = (body) => `HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

async function tooManyHeaders() {
  const server = http.createServer((req, res) => res.end());
  server.maxHeadersCount = 5;
  const address = await listen(server);
  for (const count of [3, 4]) {
    const answer = await converse(
      address,
      `GET / HTTP/1.1\r\nHost: h\r\nConnection: close\r\n${'a: b\r\n'.repeat(count)}\r\n`,
    );
    console.log(`${count + 2} headers:`, answer.split('\r\n')[0]);
  }
  server.close();
}

async function unaskedResponse() {
  const sockets = [];
  const server = net.createServer((socket) => {
    sockets.push(socket.on('error', () => {}).on('data', () => socket.write(response('fresh'))));
  });
  const options = { ...(await listen(server)), agent: new http.Agent({ keepAlive: true }) };
  const get = async () => String(await (await once(http.get(options), 'response'))[0].toArray());
  const [, [pooled]] = await Promise.all([get(), once(options.agent, 'free')]);
  sockets[0].write(response('stale'));
  await once(pooled, 'close');
  console.log(await get(), 'on connection', sockets.length);
  options.agent.destroy();
  server.close();
}

tooManyHeaders().then(unaskedResponse);
