// What is called, and what must not be. Every built-in module is listed here, so a new one is never called unreviewed.
//
// An area has `roots`, the objects whose functions are called, and may have:
// - `skip`: a pattern for the functions to leave out.
// - `unfit(name, position, argument)`: whether to keep an argument from a function.
// - `extra`: further strings that get past the area's first checks.
// - `prepare()`: gives `specimens`, which make objects to call methods on, `more` kinds of argument, and `aimed`, pairs of
//   a pattern for names and a function that makes their argument lists.
// - `isClosed`: methods are called on the specimens only, and not on what calls return.
const fs = require('fs');
const { builtinModules } = require('module');
const network = require('./network.cjs');

const LEFT_OUT = ['child_process'];
const isLarge = (argument) => Number(argument) > 4096;
const listed = new Set(LEFT_OUT);

function modules(ids, rules = {}) {
  for (const id of ids) listed.add(id);
  return { roots: () => Object.fromEntries(ids.map((id) => [id, require(id)])), ...rules };
}

function globals(pattern, rules = {}) {
  const names = () => Object.getOwnPropertyNames(globalThis).filter((name) => pattern.test(name));
  return { roots: () => Object.fromEntries(names().map((name) => [name, globalThis[name]])), ...rules };
}

function prepareFiles() {
  const restore = () => {
    for (const name of ['file', 'dir']) fs.rmSync(name, { recursive: true, force: true });
    fs.mkdirSync('dir');
    for (const name of ['file', 'dir/inner']) fs.writeFileSync(name, 'some text');
    return 'file';
  };
  const specimens = {
    FileHandle: () => fs.promises.open(restore(), 'r+'),
    Dir: () => restore() && fs.opendirSync('dir'),
  };
  // A descriptor serves one call, since once it is closed its number may be given to any other file.
  const descriptor = { name: 'descriptor', make: () => fs.openSync('opened', 'w+') };
  return { specimens, more: Array(10).fill(descriptor) };
}

function prepareStreams() {
  const { PassThrough, Readable } = require('stream');
  return { specimens: { PassThrough: () => new PassThrough(), Readable: () => Readable.from(['a', 'b']) } };
}

function prepareReadline() {
  const { PassThrough } = prepareStreams().specimens;
  const options = () => ({ input: PassThrough(), output: PassThrough(), terminal: true });
  return { specimens: { PassThrough, Interface: () => require('readline').createInterface(options()) } };
}

function prepareVm() {
  const vm = require('vm');
  return { specimens: { Script: () => new vm.Script('this.a'), context: () => vm.createContext() } };
}

const LANGUAGE = /^(Object|Function|Reflect|Proxy|Symbol|Promise|Iterator|JSON|Weak.*|Map|Set|.*Error|.*Stack|Final.*)$/;
const TEXT = /^(String|RegExp|Number|BigInt|Boolean|Math|Date|Intl|parse.*|..codeURI.*|(un)?escape|is[A-Z].*)$/;
const MEMORY = /^(.+Array|.*ArrayBuffer|DataView|Atomics)$/;
const WEB = /^(structuredClone|queueMicrotask|navigator|DOMException|Abort.*|.*Event|EventTarget)$/;

const AREAS = {
  assert: modules(['assert', 'assert/strict']),
  async_hooks: modules(['async_hooks', 'diagnostics_channel']),
  buffer: modules(['buffer', 'string_decoder']),
  console: modules(['console'], { prepare: prepareStreams }),
  // A large count of rounds or bits is a fair request that takes hours.
  crypto: modules(['crypto'], {
    extra: ['aes-128-gcm', 'aes-128-cbc', 'ed25519', 'prime256v1', 'SHA-256', 'raw'],
    unfit: (name, position, argument) => /pbkdf2/.test(name) && position === 2 && isLarge(argument),
    skip: /generatePrime|DiffieHellman$/,
  }),
  events: modules(['events']),
  // The first argument may be a descriptor, and the runtime's own are not for closing.
  fs: modules(['fs', 'fs/promises', 'constants'], {
    prepare: prepareFiles,
    unfit: (name, position, argument) => argument === '""' || (position === 0 && /^\d\d?$/.test(argument)),
  }),
  module: modules(['module', 'v8']),
  os: modules(['os', 'tty'], { skip: /Priority$/ }),
  path: modules(['path', 'path/posix', 'path/win32', 'querystring']),
  perf_hooks: modules(['perf_hooks']),
  process: modules(['process'], {
    skip: /kill|abort|exit|execve|\.set\w*[ug]id|groups|chdir|binding|dlopen|debug|mainModule|getBuiltinModule|\.std/i,
  }),
  readline: modules(['readline', 'readline/promises'], { prepare: prepareReadline }),
  stream: modules(['stream', 'stream/consumers', 'stream/promises'], { prepare: prepareStreams }),
  test: modules(['node:test'], { skip: /\.run$/ }),
  timers: modules(['timers', 'timers/promises']),
  url: modules(['url'], { extra: ['http://localhost:1/é?a=b#c', 'file:///a%2F'] }),
  util: modules(['util', 'util/types', 'sys'], { extra: ['text/plain; a=b', 'red'] }),
  vm: modules(['vm'], { isClosed: true, prepare: prepareVm }),
  worker_threads: modules(['worker_threads']),
  zlib: modules(['zlib']),
  dgram: modules(['dgram'], network.dgram),
  dns: modules(['dns', 'dns/promises'], network.dns),
  http: modules(['http', 'https'], network.http),
  net: modules(['net'], network.net),
  tls: modules(['tls'], network.tls),
  // A walk over billions of missing elements takes minutes on any engine.
  arrays: globals(/^Array$/, { unfit: (name, position, argument) => argument === 'options' }),
  language: globals(LANGUAGE),
  memory: globals(MEMORY, { skip: /Atomics\.wait$/ }),
  text: globals(TEXT, { extra: ['en-US'] }),
  web: globals(WEB),
};

const unlisted = builtinModules.filter((id) => !listed.has(id));
if (process.versions.minode && unlisted.length > 0) throw new Error(`Give these modules an area: ${unlisted}`);

module.exports = { AREAS };
