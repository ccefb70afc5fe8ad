// The events of a request and its response, among ticks and microtasks, whether or not the body is read.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const watch = (name, emitter, events) => events.forEach((event) => emitter.on(event, () => console.log(name, event)));
const server = http.createServer((req, res) => {
  console.log('--', req.url, 'complete:', req.complete);
  process.nextTick(() => console.log('tick, complete:', req.complete));
  queueMicrotask(() => console.log('microtask'));
  if (req.url === '/ignored') {
    res.end(() =>
      setImmediate(() => console.log('afterwards', req.complete, req.readableEnded, req.destroyed, req.aborted)),
    );
    return;
  }
  watch('req', req, ['resume', 'end', 'close']);
  watch('res', res, ['prefinish', 'finish', 'close']);
  if (req.url === '/read') {
    req.on('data', () => console.log('req data')).on('end', () => res.end('a'));
  } else if (req.url === '/written') {
    res.write('a', () => console.log('write callback'));
    res.end('b', () => console.log('end callback'));
  } else {
    res.end();
  }
});

listen(server).then(async (address) => {
  const head = (path) => `POST ${path} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n`;
  for (const path of ['/ignored', '/unread', '/written', '/read']) await converse(address, `${head(path)}\r\n`);
  for (const path of ['/ignored', '/unread', '/read'])
    await converse(address, `${head(path)}Content-Length: 2\r\n\r\nhi`);
  server.close();
});
