// The work of checks/soak.cjs. Every result is checked, and the first wrong one ends the process.
const assert = require('assert');
const { execFile, spawn } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const http = require('http');
const https = require('https');
const { buffer } = require('stream/consumers');
const { pipeline } = require('stream/promises');
const timers = require('timers/promises');
const { promisify } = require('util');
const { dir } = require('./scratch.cjs');
const { identity, listen, pem } = require('./tls.cjs');

const [samples, periodMs, only] = process.argv.slice(2);
const BODY = Buffer.alloc(20_000, 'a body ');
const AT_ONCE = 3;

const echo = (request, response) => request.pipe(response);
const servers = [http.createServer(echo), https.createServer(identity('good'), echo)];
const trust = { ca: pem('root.crt'), servername: 'localhost' };
const agents = [new http.Agent({ keepAlive: true }), new https.Agent({ keepAlive: true })];

async function post(client, options) {
  const [response] = await once(client.request({ ...options, method: 'POST' }).end(BODY), 'response');
  assert.equal(response.statusCode, 200);
  assert(BODY.equals(await buffer(response)));
}

/** A client that goes away in the middle of an exchange. */
async function abandon(address) {
  const request = http.request({ ...address, method: 'POST', agent: false });
  request.write(BODY);
  await once(request, 'response');
  await once(request.destroy(), 'close');
}

/** The body is streamed both ways. `end` says whether the response is read, cancelled or aborted. */
async function fetchEcho({ host, port }, end) {
  const controller = new AbortController();
  const body = new Blob([BODY]).stream();
  const response = await fetch(`http://${host}:${port}/`, { method: 'POST', body, duplex: 'half', signal: controller.signal });
  if (end === 'read') return assert(BODY.equals(await response.bytes()));
  if (end === 'cancel') return response.body.cancel();
  controller.abort();
  await assert.rejects(response.bytes(), { name: 'AbortError' });
}

async function useWebStreams() {
  const stages = [new CompressionStream('gzip'), new DecompressionStream('gzip'), new TextDecoderStream()];
  const [read, piped] = stages.reduce((stream, stage) => stream.pipeThrough(stage), new Blob([BODY]).stream()).tee();
  const [chunks] = await Promise.all([Array.fromAsync(read), piped.pipeTo(new WritableStream())]);
  assert.equal(chunks.join(''), BODY.toString());
}

async function useFiles() {
  const folder = await fs.promises.mkdtemp(`${dir}/work-`);
  const watcher = fs.watch(folder);
  await fs.promises.writeFile(`${folder}/a`, BODY);
  await pipeline(fs.createReadStream(`${folder}/a`), fs.createWriteStream(`${folder}/b`));
  const handle = await fs.promises.open(`${folder}/b`);
  assert(BODY.equals(await handle.readFile()));
  await handle.close();
  await assert.rejects(promisify(fs.readFile)(`${folder}/missing`), { code: 'ENOENT' });
  watcher.close();
  await fs.promises.rm(folder, { recursive: true });
}

async function useTimers() {
  const controller = new AbortController();
  const aborted = timers.setTimeout(60_000, null, { signal: controller.signal });
  const cleared = Array.from({ length: 20 }, () => setTimeout(assert.fail, 60_000 + Math.random() * 1e6));
  await Promise.all([timers.setTimeout(1), timers.setImmediate()]);
  cleared.forEach(clearTimeout);
  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
}

async function useChildren() {
  const running = promisify(execFile)('cat', { encoding: 'buffer' });
  running.child.stdin.end(BODY);
  assert(BODY.equals((await running).stdout));
  const killed = spawn('cat');
  killed.kill();
  assert.deepEqual(await once(killed, 'close'), [null, 'SIGTERM']);
}

/** Taken between periods, when no work is under way. */
async function measure() {
  for (const agent of agents) agent.destroy();
  for (const server of servers) {
    server.closeAllConnections();
    while ((await promisify(server.getConnections).call(server)) > 0) await timers.setTimeout(5);
  }
  // A whole poll passes, in which fetch learns that its idle connections are closed.
  await timers.setImmediate();
  await timers.setImmediate();
  const megabytes = Math.round(process.memoryUsage.rss() / 2 ** 20);
  return { megabytes, descriptors: fs.readdirSync('/proc/self/fd').length };
}

async function main() {
  const [plain, secure] = await Promise.all(servers.map(listen));
  const kinds = Object.entries({
    http: () => post(http, { ...plain, agent: agents[0] }),
    connections: () => post(http, { ...plain, agent: false }),
    abandoned: () => abandon(plain),
    https: () => post(https, { ...secure, ...trust, agent: agents[1] }),
    handshakes: () => post(https, { ...secure, ...trust, agent: false }),
    fetches: () => fetchEcho(plain, 'read'),
    cancelled: () => fetchEcho(plain, 'cancel'),
    aborted: () => fetchEcho(plain, 'abort'),
    streams: useWebStreams,
    files: useFiles,
    timers: useTimers,
    children: useChildren,
  }).filter(([name]) => new RegExp(only).test(name));
  const counts = Object.fromEntries(kinds.map(([name]) => [name, 0]));

  for (let sample = 0; sample < samples; sample++) {
    const end = performance.now() + Number(periodMs);
    const repeat = async ([name, work]) => {
      for (; performance.now() < end; counts[name]++) await work();
    };
    await Promise.all(Array(AT_ONCE).fill(kinds).flat().map(repeat));
    process.send({ ...(await measure()), ...counts });
  }
  for (const server of servers) server.close();
}

main();
