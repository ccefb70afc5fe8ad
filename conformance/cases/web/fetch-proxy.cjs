// fetch goes through the proxy of `http.setGlobalProxyFromEnv`, and through a dispatcher if it is given one.
const http = require('http');
const net = require('net');
const { report, withServer } = require('../../helpers/web.cjs');

const text = (...args) => fetch(...args).then((response) => response.text());

withServer((request, response) => response.setHeader('connection', 'close').end(request.url), async (url) => {
  await withServer((_, response) => response.end('not a tunnel'), async (proxyUrl, proxy) => {
    proxy.on('connect', (_, client) => {
      console.log('tunnel');
      const upstream = net.connect(new URL(url).port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client.on('error', () => {}).pipe(upstream).on('error', () => {}).pipe(client);
    });
    const restore = http.setGlobalProxyFromEnv({ http_proxy: proxyUrl });
    await report('proxied', () => text(`${url}/far`));
    restore();
    await report('direct', () => text(`${url}/near`));
  });

  const dispatcher = {
    dispatch({ method, path }, handler) {
      handler.onConnect(() => {});
      handler.onHeaders(200, [Buffer.from('X-From'), Buffer.from('mock')], () => {}, 'OK');
      handler.onData(Buffer.from(`${method} ${path}`));
      handler.onComplete([]);
    },
  };
  await report('dispatcher', () => text(`${url}/mocked?a`, { dispatcher }));
});
