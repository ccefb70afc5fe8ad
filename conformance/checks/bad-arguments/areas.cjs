// What is called, and what must not be. Every built-in module is listed here, so a new one is never called unreviewed.
//
// An area has `roots`, the objects whose functions are called, and may have:
// - `skip`: a pattern for the functions to leave out.
// - `unfit(name, position, argument)`: whether to keep an argument from a function.
// - `extra`: further strings that get past the area's first checks.
// - `examples`: lists of arguments, by name, that many of its functions accept.
// - `prepare()`: gives `specimens`, which make objects to call methods on, `more` kinds of argument, and `aimed`,
//   pairs of a pattern for names and a function that makes their argument lists.
// - `isClosed`: methods are called on the specimens only, and not on what calls return.
const fs = require('fs');
const { builtinModules } = require('module');
const network = require('./network.cjs');

/** These start processes, only throw that they are not built, or are old names for parts of other modules. */
const LEFT_OUT = /^(node:)?(child_process|cluster|domain|http2|inspector.*|repl|sea|sqlite|trace_events|wasi|_.*)$/;
const isLarge = (argument) => Number(argument) > 4096;
/** Whether it may claim billions of elements. A walk over those takes minutes on any engine. */
const isEndless = (argument) => /options|hugeLength/.test(argument);
const listed = new Set();

function modules(ids, rules = {}) {
  for (const id of ids) listed.add(id);
  return { roots: () => Object.fromEntries(ids.map((id) => [id, require(id)])), ...rules };
}

function globals(pattern, rules = {}) {
  const names = () => Object.getOwnPropertyNames(globalThis).filter((name) => pattern.test(name));
  return { roots: () => Object.fromEntries(names().map((name) => [name, globalThis[name]])), ...rules };
}

const having = (specimens) => () => ({ specimens });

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
  const context = vm.createContext();
  return { specimens: { Script: () => new vm.Script('this.a') }, more: [{ name: 'context', make: () => context }] };
}

function prepareCrypto() {
  const crypto = require('crypto');
  const { pem } = require('../../helpers/tls.cjs');
  const key = crypto.createPrivateKey(pem('leaf.key'));
  const certificate = new crypto.X509Certificate(pem('good.crt'));
  const specimens = {
    Decipheriv: () => crypto.createDecipheriv('aes-128-cbc', Buffer.alloc(16), Buffer.alloc(16)),
    ECDH: () => crypto.createECDH('prime256v1'),
    key: () => key,
    certificate: () => certificate,
  };
  return { specimens };
}

const LANGUAGE =
  /^(Object|Function|Reflect|Proxy|Symbol|Promise|Iterator|JSON|Weak.*|Map|Set|.*Error|.*Stack|Final.*)$/;
const TEXT = /^(String|RegExp|Number|BigInt|Boolean|Math|Date|Intl|parse.*|..codeURI.*|(un)?escape|is[A-Z].*)$/;
const MEMORY = /^(.+Array|.*ArrayBuffer|DataView|Atomics)$/;
const WEB = /^(structuredClone|queueMicrotask|navigator|DOMException|Abort.*|.*Event|EventTarget)$/;
const FETCHED = /^(Headers|Request|Response|FormData)$/;

const AREAS = {
  assert: modules(['assert', 'assert/strict']),
  async_hooks: modules(['async_hooks', 'diagnostics_channel']),
  buffer: modules(['buffer', 'string_decoder'], {
    prepare: having({
      Buffer: () => Buffer.from(new ArrayBuffer(32, { maxByteLength: 64 })),
      Blob: () => new Blob(['text']),
    }),
    examples: ['"file" 0 16 "utf8"', 'buffer 0 16 0 16', '1 2 2', '1n 0', 'buffers 16', 'arrayBuffer 0 16', '"utf8"'],
  }),
  console: modules(['console'], { prepare: prepareStreams }),
  // A large count of rounds or bits is a fair request that takes hours.
  crypto: modules(['crypto'], {
    prepare: prepareCrypto,
    examples: [
      '"sha256" buffer "hex"',
      'buffer buffer 1 16 "sha256" callback',
      '"sha256" buffer buffer buffer 16 callback',
      '"aes-128-gcm" buffer buffer object',
      'buffer 0 16 callback',
      'buffer "utf8" "hex"',
      'null buffer key buffer',
      'key buffer',
      '"ed25519" object callback',
    ],
    extra: ['aes-128-gcm', 'aes-128-cbc', 'ed25519', 'prime256v1', 'SHA-256', 'raw'],
    unfit: (name, position, argument) => /pbkdf2/.test(name) && position === 2 && isLarge(argument),
    // After `setFips`, Node refuses every algorithm.
    skip: /generatePrime|DiffieHellman$|setFips/,
  }),
  events: modules(['events']),
  // The first argument may be a descriptor, and the runtime's own are not for closing.
  fs: modules(['fs', 'fs/promises', 'constants'], {
    prepare: prepareFiles,
    examples: [
      '"file" object callback',
      '"dir" object callback',
      '"file" "utf8" object callback',
      '"file" 1 1 callback',
      'descriptor buffer 0 16 0 callback',
      'descriptor buffers 0 callback',
      'descriptor 1 1 callback',
      'buffer 0 16 0',
    ],
    unfit: (name, position, argument) => argument === '""' || (position === 0 && /^\d\d?$/.test(argument)),
  }),
  module: modules(['module', 'v8'], { skip: /\.register(Hooks)?$/ }),
  os: modules(['os', 'tty'], { skip: /Priority$|loadavg/ }),
  path: modules(['path', 'path/posix', 'path/win32', 'punycode', 'querystring']),
  perf_hooks: modules(['perf_hooks']),
  process: modules(['process'], {
    skip: /kill|abort|exit|execve|\.set\w*[ug]id|groups|chdir|binding|dlopen|debug|mainModule|getBuiltinModule|\.std/i,
  }),
  readline: modules(['readline', 'readline/promises'], {
    prepare: prepareReadline,
    examples: ['PassThrough 1 1 callback', 'PassThrough PassThrough', '"file" object callback'],
  }),
  stream: modules(['stream', 'stream/consumers', 'stream/promises'], {
    prepare: prepareStreams,
    examples: [
      'object',
      'callback object',
      'Readable PassThrough callback',
      'buffer "utf8" callback',
      'PassThrough object',
    ],
  }),
  web_streams: modules(['stream/web'], {
    examples: ['object object', 'buffer object', '"gzip"'],
    extra: ['gzip', 'bytes', 'byob'],
  }),
  test: modules(['node:test', 'node:test/reporters'], { skip: /\.run$/ }),
  timers: modules(['timers', 'timers/promises']),
  url: modules(['url'], {
    extra: ['file:///a%2F'],
    prepare: having({ URL: () => new URL('http://a:b@localhost:1/é?c=d#e') }),
  }),
  util: modules(['util', 'util/types', 'sys'], {
    extra: ['text/plain; a=b', 'red'],
    examples: ['map options', '"%s%d%o%" object 1', 'callback "file"', '"utf8"', 'buffer object'],
  }),
  vm: modules(['vm'], { isClosed: true, prepare: prepareVm, examples: ['"-1" context object', 'context object'] }),
  worker_threads: modules(['worker_threads'], { prepare: having({ MessagePort: () => new MessageChannel().port1 }) }),
  zlib: modules(['zlib'], { examples: ['object', 'buffer object callback', '1 0 callback'] }),
  dgram: modules(['dgram'], network.dgram),
  dns: modules(['dns', 'dns/promises'], network.dns),
  http: modules(['http', 'https'], network.http),
  net: modules(['net'], network.net),
  tls: modules(['tls'], network.tls),
  arrays: globals(/^Array$/, {
    prepare: having({ list: () => [3, 'a', {}, [1]] }),
    unfit: (name, position, argument) => isEndless(argument),
  }),
  language: globals(LANGUAGE, {
    prepare: having({
      function: () => Math.max.bind(),
      Map: () =>
        new Map([
          [1, 2],
          ['file', 3],
        ]),
      Set: () => new Set([1, 2]),
      iterator: () => [1, 2].values(),
    }),
    examples: ['callback array', 'callback null array', 'object "file" object', 'map'],
  }),
  memory: globals(MEMORY, {
    prepare: having({ view: () => new Float64Array(new ArrayBuffer(64, { maxByteLength: 128 })) }),
    examples: ['arrayBuffer 0 2', '16 object', 'callback 1', '1 0 2', 'shared 0 1 1', 'shrinkable 1'],
    skip: /Atomics\.wait$/,
  }),
  text: globals(TEXT, {
    prepare: having({
      string: () => Object('é😀 file'),
      number: () => Object(-1.5),
      date: () => new Date(0),
      pattern: () => /(?<a>f)|$/dg,
    }),
    examples: ['"file" 1', 'regExp callback', '16 "file"', '"en-US" object'],
    extra: ['en-US'],
    unfit: (name, position, argument) => /Intl|ocale|raw/.test(name) && isEndless(argument),
  }),
  web: globals(WEB),
  web_messages: globals(FETCHED, { extra: ['data:,a', 'GET'] }),
};

const unlisted = builtinModules.filter((id) => !listed.has(id) && !LEFT_OUT.test(id));
if (process.versions.minode && unlisted.length > 0) throw new Error(`Give these modules an area: ${unlisted}`);

module.exports = { AREAS };
