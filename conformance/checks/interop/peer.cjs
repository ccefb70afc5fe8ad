// One end of a transfer, on any runtime. It reads slowly, so that a sender which ignored back-pressure would swell.
//
//   peer.cjs serve OPTIONS    prints its port; GET /BYTES sends that many, PUT answers with the SHA-256 of its body,
//                             and GET /memory with the peak resident size
//   peer.cjs fetch OPTIONS    prints the SHA-256 of a download, the server's for an upload, and its own peak size
//
// OPTIONS is JSON. With `identity` or `ca`, which name files in helpers/certificates, the transfer is over TLS.
const { createHash } = require('crypto');
const { once } = require('events');
const { readFileSync } = require('fs');
const { Readable } = require('stream');
const { setTimeout: sleep } = require('timers/promises');

const BLOCK_BYTES = 1 << 16;
const BYTES_BETWEEN_PAUSES = 1 << 20;

/** The same bytes on every runtime, with each block numbered so that a swap or a repeat shows. */
function* blocks(total) {
  for (let offset = 0; offset < total; offset += BLOCK_BYTES) {
    yield Buffer.alloc(Math.min(BLOCK_BYTES, total - offset), `${offset},`);
  }
}

async function slowDigest(source) {
  const hash = createHash('sha256');
  let sincePause = 0;
  for await (const chunk of source) {
    hash.update(chunk);
    sincePause += chunk.length;
    if (sincePause < BYTES_BETWEEN_PAUSES) continue;
    sincePause = 0;
    await sleep(20);
  }
  return hash.digest('hex');
}

const send = (total, target) => Readable.from(blocks(total), { objectMode: false }).pipe(target);
// `resourceUsage().maxRSS` would count the process that started this one.
const peakMegabytes = () => Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] / 1024);

function serve({ identity, ...options }) {
  const keys = identity && require('../../helpers/tls.cjs').identity(identity);
  const server = require(identity ? 'https' : 'http').createServer({ ...keys, ...options }, async (req, res) => {
    if (req.method === 'PUT') res.end(await slowDigest(req));
    else if (req.url === '/memory') res.end(`${peakMegabytes()}`);
    else send(Number(req.url.slice(1)), res);
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
}

async function fetch({ bytes, ca, ...given }) {
  const options = { host: '127.0.0.1', agent: false, ca: ca && require('../../helpers/tls.cjs').pem(ca), ...given };
  const { get, request } = require(ca ? 'https' : 'http');
  const [download] = await once(get({ ...options, path: `/${bytes}` }), 'response');
  const version = download.socket.getProtocol?.();
  const down = await slowDigest(download);
  const [receipt] = await once(send(bytes, request({ ...options, method: 'PUT' })), 'response');
  return { down, up: `${await receipt.toArray()}`, version, megabytes: peakMegabytes() };
}

module.exports = { blocks };

if (require.main === module) {
  const options = JSON.parse(process.argv[3]);
  if (process.argv[2] === 'serve') serve(options);
  else
    fetch(options)
      .catch(({ code }) => ({ code }))
      .then((result) => console.log(JSON.stringify(result)));
}
