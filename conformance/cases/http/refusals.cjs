// What a client is told when its request is malformed or too large.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const server = http.createServer({ maxHeaderSize: 200 }, (req) => req.resume());
const start = 'POST / HTTP/1.1\r\nHost: a\r\n';
const chunked = `${start}Transfer-Encoding: chunked\r\n\r\n`;

listen(server).then(async (address) => {
  for (const text of [
    `${start}Content-Length: 1\r\nContent-Length: 2\r\n\r\n`,
    `${start}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n`,
    `${chunked}zz\r\n`,
    `${chunked}1;${'e'.repeat(17000)}\r\n`,
    `${start}Long: ${'a'.repeat(200)}\r\n\r\n`,
  ])
    console.log(JSON.stringify(await converse(address, text)));
  server.close();
});
