// An agent with `proxyEnv` sends plain requests to the proxy, and TLS through a tunnel. All three servers are ours.
const http = require('http');
const https = require('https');
const net = require('net');
const { identity, listen, pem } = require('../../helpers/tls.cjs');

(async () => {
  const plain = http.createServer((req, res) => res.end(`directly ${req.url}`));
  const secure = https.createServer(identity('good'), (req, res) => res.end(`securely ${req.url}`));
  const proxy = http.createServer((req, res) => res.end(`by proxy ${req.url} ${req.rawHeaders}`));
  const ports = {
    plain: (await listen(plain)).port,
    secure: (await listen(secure)).port,
    proxy: (await listen(proxy)).port,
  };
  const say = (text) =>
    console.log(
      Object.entries(ports).reduce((masked, [name, port]) => masked.replaceAll(`:${port}`, `:${name}`), text),
    );
  proxy.on('connect', (req, socket) => {
    say(`tunnel to ${req.url} ${req.headers['proxy-authorization']}`);
    if (!req.headers['proxy-authorization']) return socket.end('HTTP/1.1 407 Who Is It\r\n\r\n');
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(ports.secure, '127.0.0.1').on('error', () => {})).pipe(socket);
  });

  const get = (client, options) =>
    new Promise((resolve) => {
      const port = client === https ? ports.secure : ports.plain;
      const req = client.get({ host: '127.0.0.1', port, path: '/a?b', ca: pem('root.crt'), ...options }, (res) =>
        resolve(res.toArray()),
      );
      req.on('error', (error) => resolve(`${error.code} ${error.statusCode}`));
    }).then((answer) => say(String(answer)));
  const anonymous = `http://127.0.0.1:${ports.proxy}`;
  const known = anonymous.replace('//', '//me:p%40ss@');

  await get(http, { agent: new http.Agent({ proxyEnv: { HTTP_PROXY: known } }) });
  for (const no_proxy of ['*', 'other, 127.0.0.1', '127.0.0.0-127.0.0.9', `127.0.0.1:${ports.plain}`, '127.0.0.1:1']) {
    await get(http, { agent: new http.Agent({ proxyEnv: { http_proxy: anonymous, no_proxy } }) });
  }
  for (const [https_proxy, servername] of [[known], [known, 'impostor'], [anonymous]]) {
    await get(https, { servername, agent: new https.Agent({ proxyEnv: { https_proxy } }) });
  }
  const restore = http.setGlobalProxyFromEnv({ http_proxy: anonymous });
  await get(http);
  restore();
  await get(http);
  for (const server of [plain, secure, proxy]) server.close();
})();
