// Responses leave in the order of their requests, however they are finished, up to the limit for a socket.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const waiting = [];
const server = http.createServer((req, res) => {
  res.sendDate = false;
  res.on('socket', () => console.log(req.url, 'has the socket')).on('finish', () => console.log(req.url, 'finished'));
  waiting.push(res);
});
server.maxRequestsPerSocket = 3;
server.on('dropRequest', (req) => {
  console.log(req.url, 'dropped');
  waiting.reverse().forEach((res) => res.end(res.req.url));
  waiting[0].on('close', () => setImmediate(() => req.socket.end()));
});

listen(server).then(async (address) => {
  console.log(
    JSON.stringify(await converse(address, [1, 2, 3, 4].map((n) => `GET /${n} HTTP/1.1\r\nHost: a\r\n\r\n`).join(''))),
  );
  server.close();
});
