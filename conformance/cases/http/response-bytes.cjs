// How a response is framed, and whether its connection is kept, for each way of writing one.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const answers = {
  whole: (res) => res.end('héllo'),
  pieces: (res) => (res.write('a'), res.write(''), res.write(Buffer.from('bc')), res.end('64', 'hex')),
  'head-first': (res) => res.writeHead(201, 'Made', { A: 1, B: ['x', 'y'] }).end('a'),
  'flat-array': (res) => res.setHeader('A', 0).writeHead(299, ['A', '1', 'A', '2']).end(),
  appended: (res) =>
    res
      .setHeader('X-a', 1)
      .appendHeader('x-A', [2, 3])
      .setHeaders(new Map([['Cookie', ['p', 'q']]]))
      .end(),
  'no-content': (res) => res.writeHead(204).end('dropped'),
  trailers: (res) => (res.setHeader('Trailer', 'T').addTrailers({ T: 1 }), res.end('a')),
  'no-defaults': (res) => (
    ['date', 'connection', 'content-length', 'transfer-encoding'].forEach((name) => res.removeHeader(name)),
    res.end('a')
  ),
  hints: (res) => (res.writeProcessing(), res.writeEarlyHints({ link: '</a>; rel=preload' }), res.end()),
  'own-socket-write': (res) => (res.write('a'), res.socket.write('[raw]'), res.end('b')),
  corked: (res) => (res.cork(), res.write('a'), res.uncork(), res.end()),
};
const server = http.createServer((req, res) => (answers[req.url.slice(1)] ?? answers.whole)(res));

listen(server).then(async (address) => {
  const last = 'GET /whole HTTP/1.0\r\n\r\n';
  const show = async (text) => console.log(JSON.stringify(await converse(address, text)));
  for (const name of Object.keys(answers)) await show(`GET /${name} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n`);
  await show(`HEAD /whole HTTP/1.1\r\nHost: a\r\n\r\n${last}`);
  await show('GET /pieces HTTP/1.0\r\nConnection: keep-alive\r\n\r\n');
  await show(`GET /pieces HTTP/1.0\r\nConnection: keep-alive\r\nTE: chunked\r\n\r\n${last}`);
  await show('GET /whole HTTP/1.1\r\n\r\n');
  await show(`GET /whole HTTP/1.1\r\nHost: a\r\nExpect: wonders\r\n\r\n${last}`);
  server.close();
});
