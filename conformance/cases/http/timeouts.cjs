// A head or a body that stalls gets 408, and an idle keep-alive connection is closed without a word.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const create = (options) =>
  http.createServer({ connectionsCheckingInterval: 5, ...options }, (req, res) => {
    req.resume().on('end', () => res.end());
  });

(async () => {
  for (const [options, text] of [
    [{ headersTimeout: 20 }, 'GET / HTTP/1.1\r\nHo'],
    [{ requestTimeout: 20 }, 'PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\npart'],
    [{ keepAliveTimeout: 10, keepAliveTimeoutBuffer: 10 }, 'GET / HTTP/1.1\r\nHost: a\r\n\r\n'],
  ]) {
    const server = create(options);
    const address = await listen(server);
    console.log(JSON.stringify(await converse(address, text).catch((error) => error.code)));
    server.close();
  }
})();
