// The code of each parse error, strict and lenient, with a plain Duplex for a socket.
const http = require('http');
const { Duplex } = require('stream');

const get = (lines) => `GET / HTTP/1.1\r\nHost: a\r\n${lines}\r\n`;
const chunked = (body) => get('Transfer-Encoding: chunked\r\n') + body;
const requests = [
  'get / HTTP/1.1\r\n',
  'GET 1 ',
  'GET /\x01 ',
  'GET / http/1.1',
  'GET / HTTP/1.2\r\n\r\n',
  'GET /\r\n\r\n',
  'GET / HT',
  'GET http://a/b?c HTTP/1.0\r\n\r\n',
  get(' b: c\r\n'),
  get(': c\r\n'),
  get('a: b\n'),
  get('a: b\x01\r\n'),
  get('a: b\r\n c\r\n'),
  get('a: \t b \t\r\n'),
  get('Content-Length: +1\r\n'),
  get('Content-Length: 99999999999999999999\r\n'),
  get('Transfer-Encoding: gzip\r\n'),
  get('Transfer-Encoding: chunked, gzip\r\n'),
  get('Connection: close\r\n') + get(''),
  chunked('1\n'),
  chunked('fffffffffffffffff\r\n'),
  chunked('1;a b\r\n'),
  chunked('1;a="b"\r\nx\r\n0\r\nT: 1\r\n\r\n'),
  chunked('0\r\nContent-Length: 1\r\n\r\n'),
];
const turn = () => new Promise(setImmediate);

async function parse(text, insecureHTTPParser) {
  const seen = [];
  const socket = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  const server = http.createServer({ insecureHTTPParser }, (req) => {
    seen.push(`${req.url} ${req.httpVersion} ${JSON.stringify(req.headers.a)}`);
    req.on('data', (chunk) => seen.push(`+${chunk}`)).on('end', () => seen.push(`end ${req.rawTrailers}`));
  });
  server.on('clientError', (error) => (seen.push(error.code), socket.destroy())).emit('connection', socket);
  socket.push(Buffer.from(text, 'latin1'));
  await turn();
  socket.push(null);
  await turn();
  return seen.join(', ');
}

(async () => {
  for (const text of requests)
    console.log(JSON.stringify(text), '\n  ', await parse(text, false), '\n  ', await parse(text, true));
})();
