// What the interop commands share. They run on Node, and take the path of a minode binary.
const { spawn, spawnSync } = require('child_process');
const { createHash } = require('crypto');
const { once } = require('events');
const { resolve } = require('path');
const { blocks } = require('./peer.cjs');

if (!process.argv[2]) {
  console.error(`usage: node ${process.argv[1]} MINODE`);
  process.exit(2);
}

const PEER = require.resolve('./peer.cjs');
const RUNTIMES = { minode: resolve(process.argv[2]), node: process.execPath };

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** The body that a peer sends, and its checksum. */
function payload(bytes) {
  const body = Buffer.concat([...blocks(bytes)]);
  return { body, digest: sha256(body) };
}

/** Runs a program to its end, and gives its status and what it printed. */
function run(program, args, input = '') {
  const { error, status, stdout } = spawnSync(program, args, { input, maxBuffer: 1 << 28, timeout: 120_000 });
  if (error) throw error;
  return { status, stdout };
}

const curl = (args, input) => run('curl', ['--silent', '--noproxy', '*', ...args], input);
const fetch = (runtime, options) => JSON.parse(run(RUNTIMES[runtime], [PEER, 'fetch', JSON.stringify(options)]).stdout);

/** Calls `use` with the port of a server that runs for as long as it does. */
async function withServer(runtime, options, use) {
  const server = spawn(RUNTIMES[runtime], [PEER, 'serve', JSON.stringify(options)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    use(Number(await once(server.stdout, 'data', { signal: AbortSignal.timeout(30_000) })));
  } finally {
    server.kill();
  }
}

function check(label, holds, detail = '') {
  console.log(`${holds ? 'ok  ' : 'FAIL'}  ${label}  ${detail}`.trimEnd());
  if (!holds) process.exitCode = 1;
}

module.exports = { check, curl, fetch, payload, run, sha256, withServer };
