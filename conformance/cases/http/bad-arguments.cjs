// Nothing that could change the structure of a message gets into one.
const http = require('http');

const response = () => new http.ServerResponse({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1 });
const attempts = [
  () => response().setHeader('a', 'b\r\nc: d'),
  () => response().setHeader('a', ['b', 'c\n']),
  () => response().setHeader('a b', 'c'),
  () => response().setHeader('a', undefined),
  () => response().writeHead(200, { a: 'Ā' }),
  () => response().writeHead(200, 'O\nK'),
  () => response().writeHead(200, ['odd']),
  () => response().writeHead(99),
  () => response().writeHead(200).setHeader('a', 'b'),
  () => response().writeHead(200, { Trailer: 'a', 'Content-Length': 1 }),
  () => response().addTrailers({ a: '\r' }),
  () => response().write(1),
  () => response().write(null),
  () => Object.assign(response(), { strictContentLength: true }).writeHead(200, { 'Content-Length': 2 }).end('a'),
  () => http.request({ path: '/a b' }),
  () => http.request({ method: 'G\nT' }),
  () => http.request({ protocol: 'ftp:' }),
  () => http.createServer({ headersTimeout: 2, requestTimeout: 1 }),
];
for (const attempt of attempts) {
  try {
    attempt();
    console.log('accepted');
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
