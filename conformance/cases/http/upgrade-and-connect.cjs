// Both sides are handed the socket, with the bytes that came right behind the head.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');
const { once } = require('events');

const server = http.createServer();
for (const [event, status] of [
  ['upgrade', '101 Switching\r\nConnection: upgrade\r\nUpgrade: echo'],
  ['connect', '200 OK'],
]) {
  server.on(event, (req, socket, head) => {
    console.log('server', event, req.url, req.complete, `${head}`, socket.listenerCount('data'));
    socket.write(`HTTP/1.1 ${status}\r\n\r\nfirst`);
    socket.pipe(socket);
  });
}

listen(server).then(async (address) => {
  const upgrade = { headers: { Connection: 'upgrade', Upgrade: 'echo' } };
  for (const [event, options] of [
    ['upgrade', upgrade],
    ['connect', { method: 'CONNECT', path: 'far:1' }],
  ]) {
    const [res, socket, head] = await once(http.request({ ...address, ...options }).end('early'), event);
    console.log('client', event, res.statusCode, `${head}`, `${await socket.end('echo').toArray()}`);
  }
  server.close();
});
