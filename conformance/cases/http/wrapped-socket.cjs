// Tracing and metering packages wrap a socket's methods, and every byte of a response goes through them.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const sizes = {
  write: (chunk, encoding) => Buffer.byteLength(chunk, encoding),
  _write: (chunk, encoding) => Buffer.byteLength(chunk, encoding),
  _writev: (chunks) => chunks.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0),
};
const answers = {
  '/short': (res) => res.end('hi'),
  '/accented': (res) => res.end('héllo'),
  '/chunked': (res) => res.write('a') && setImmediate(() => res.end('b')),
  '/large': (res) => res.end(Buffer.alloc(100_000)),
};

(async () => {
  let seen;
  const server = http.createServer((req, res) => answers[req.url](res));
  server.on('connection', (socket) => {
    seen = { write: 0, _write: 0, _writev: 0 };
    for (const [name, size] of Object.entries(sizes)) {
      const original = socket[name];
      socket[name] = function (...args) {
        seen[name] += size(...args);
        return original.apply(this, args);
      };
    }
  });
  const address = await listen(server);
  for (const path of Object.keys(answers)) {
    await converse(address, `GET ${path} HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n`);
    console.log(path, seen.write, seen._write + seen._writev);
  }
  server.close();
})();
