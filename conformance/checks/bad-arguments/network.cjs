// The areas that can reach out. Each function that takes a destination is either skipped or aimed at a server that this
// process has started on loopback, and methods are called only on the specimens made here.
const { once } = require('events');

const HOST = '127.0.0.1';
const EXAMPLES = ['object callback', 'buffer "utf8" callback', '"file" "data"', '4096 callback'];
const ignore = () => {};
const quiet = (emitter) => emitter.on('error', ignore);

async function listening(server) {
  await once(quiet(server).listen(0, HOST), 'listening');
  return server;
}

async function destinationOf(server) {
  return { host: HOST, port: (await listening(server)).address().port };
}

async function when(event, emitter) {
  await once(quiet(emitter), event);
  return emitter;
}

/** An entry of `aimed`, for functions that take options and a callback. */
const withOptions = (pattern, fixed) => [pattern, (scene) => [scene.options(fixed), () => scene.meddle()]];
const LISTEN = withOptions(/\.listen$/, { host: HOST, port: 0 });

async function prepareNet() {
  const net = require('net');
  const destination = await destinationOf(net.createServer((socket) => quiet(socket).pipe(socket)));
  return {
    specimens: {
      Socket: () => quiet(new net.Socket()),
      connected: () => when('connect', net.connect(destination)),
      Server: () => quiet(net.createServer()),
      listening: () => listening(net.createServer()),
      BlockList: () => new net.BlockList(),
      SocketAddress: () => new net.SocketAddress(),
    },
    aimed: [LISTEN, withOptions(/\.(connect|createConnection)$/, destination)],
  };
}

async function prepareTls() {
  const tls = require('tls');
  const { identity, pem } = require('../../helpers/tls.cjs');
  const server = tls.createServer(identity('good'), (socket) => quiet(socket).pipe(socket));
  const destination = await destinationOf(server);
  return {
    specimens: {
      TLSSocket: () => when('secureConnect', tls.connect({ ...destination, rejectUnauthorized: false })),
      Server: () => quiet(tls.createServer(identity('good'))),
      SecureContext: () => tls.createSecureContext(),
      certificate: () => pem('good.crt'),
    },
    aimed: [LISTEN, withOptions(/\.connect$/, destination)],
  };
}

async function prepareHttp() {
  const http = require('http');
  const server = http.createServer();
  const destination = await destinationOf(server);
  const request = () => quiet(http.request({ ...destination, method: 'POST', agent: false }));
  const exchange = async (index) => {
    request().end('body');
    return quiet((await once(server, 'request'))[index]);
  };
  return {
    specimens: {
      ClientRequest: request,
      IncomingMessage: () => exchange(0),
      ServerResponse: () => exchange(1),
      Agent: () => new (require('https').Agent)(),
      Server: () => listening(http.createServer()),
    },
    aimed: [LISTEN, withOptions(/\.(get|request|ClientRequest|createConnection)$/, destination)],
  };
}

async function prepareDgram() {
  const bound = () => when('listening', require('dgram').createSocket('udp4').bind(0, HOST));
  const { port } = (await bound()).address();
  return {
    specimens: { Socket: bound },
    aimed: [
      withOptions(/\.bind$/, { address: HOST, port: 0 }),
      [/\.connect$/, (scene) => [port, HOST, scene.any()]],
      [/\.send(to)?$/, (scene, [message]) => [message, scene.pick([0, scene.any()]), scene.any(), port, HOST, ignore]],
    ],
  };
}

async function prepareDns() {
  const dns = require('dns');
  const { record, serve } = require('../../cases/dns/helpers/server.cjs');
  const servers = [await serve(({ reply }) => reply([record('A', [127, 0, 0, 1])]))];
  function aimedAt(resolver) {
    resolver.setServers(servers);
    return resolver;
  }
  [dns, dns.promises].forEach(aimedAt);
  return {
    specimens: {
      Resolver: () => aimedAt(new dns.Resolver()),
      PromiseResolver: () => aimedAt(new dns.promises.Resolver()),
    },
    aimed: [
      [/\.(lookup|resolve\w*)$/, (scene, args) => ['localhost', ...args]],
      [/\.reverse$/, (scene, args) => [HOST, ...args]],
    ],
  };
}

/** Names that start with an underscore are skipped as well, since some of them take a destination. */
const area = (prepare, skipped, extra) => ({
  prepare,
  skip: new RegExp(`\\._|\\.(${skipped})$`),
  extra,
  examples: EXAMPLES,
  isClosed: true,
});

module.exports = {
  dgram: area(prepareDgram, '\\w+Membership|\\w+Sync', ['udp4']),
  dns: area(prepareDns, 'lookupService|setServers|setLocalAddress'),
  http: area(prepareHttp, 'addRequest|createSocket|removeSocket|setGlobalProxyFromEnv|WebSocket'),
  net: area(prepareNet, 'BoundSocket', [HOST, 'ipv6']),
  tls: area(prepareTls, 'setDefaultCACertificates'),
};
