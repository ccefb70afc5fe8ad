// Each of Node's modules can be imported, and those that minode lacks still answer what packages ask at start-up.
const names = `_http_agent _stream_duplex _stream_readable _stream_wrap domain http2 inspector inspector/promises
  punycode repl sea sqlite trace_events wasi`.split(/\s+/);
const loaded = {};
for (const name of names) loaded[name] = (await import(`node:${name}`)).default;

console.log(Object.values(loaded).map((exports) => typeof exports).join());
console.log(loaded.inspector.url(), loaded.sea.isSea(), loaded.domain.active, loaded.sqlite.constants.SQLITE_RECURSIVE);
const { decode, toASCII, toUnicode, ucs2 } = loaded.punycode;
console.log(toASCII('ana@mañana.例え。test'), toUnicode('xn--maana-pta.com'), decode('Bcher-kva'), ucs2.decode('a😀'));
