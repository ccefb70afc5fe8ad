// A parsed request and its response still work through a proxy, through an heir, and with another prototype.
const http = require('http');

const wrappers = {
  '/proxy': (message) => new Proxy(message, {}),
  '/heir': (message) => Object.create(message),
  '/swapped': (message) => Object.setPrototypeOf(message, Object.create(Object.getPrototypeOf(message))),
};

const server = http.createServer((req, res) => {
  const wrap = wrappers[req.url];
  const [request, response] = [wrap(req), wrap(res)];
  res.setHeader('x-url', request.url);
  console.log(request.headers['x-probe'], request.httpVersion, response.getHeader('x-url'), response.headersSent);
  req.resume().on('end', () => res.end(`complete: ${request.complete}`));
});

server.listen(0, '127.0.0.1', async () => {
  for (const path of Object.keys(wrappers)) {
    const options = { host: '127.0.0.1', port: server.address().port, path, headers: { 'X-Probe': 'seen' } };
    const res = await new Promise((resolve) => http.get(options, resolve));
    console.log(res.headers['x-url'], (await res.toArray()).join(''));
  }
  server.close();
});
