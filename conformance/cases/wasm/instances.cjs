// Calls in both directions, shared memory, tables, globals and traps.
const { attempt } = require('../../helpers/attempt.cjs');
const bytes = require('./helpers/sample.cjs');

const compiled = new WebAssembly.Module(bytes);
const counter = new WebAssembly.Global({ value: 'i32', mutable: true }, 1);
const table = new WebAssembly.Table({ element: 'anyfunc', initial: 2 });
let log = (value) => value + 1;
const imports = (changes) => ({ env: { log: (value) => log(value), base: 100, counter, table, ...changes } });
const { exports: wasm } = new WebAssembly.Instance(compiled, imports());

console.log(WebAssembly.Module.imports(compiled), Object.keys(wasm).join(), counter.value, `${compiled}`);
console.log(wasm.double('21'), wasm.viaHost(1), wasm.wide(2n ** 62n, 0.5), wasm.same(table) === table, wasm.double.length);
console.log(table.get(0) === wasm.double, table.get(1), wasm.viaTable(0, 4));

log = (value) => (value > 0 ? wasm.viaHost(value - 1) : 0);
console.log('re-entered', wasm.viaHost(5));
log = () => {
  throw new SyntaxError('from the host');
};
attempt(() => wasm.viaHost(1));

const { buffer } = wasm.memory;
const view = Buffer.from(buffer);
view[1] = 79;
console.log(view.toString('latin1', 0, 4), wasm.load(1), buffer === wasm.memory.buffer);
console.log(wasm.grow(), buffer.detached, view.length, wasm.memory.buffer.byteLength, wasm.load(1));
log = () => {
  wasm.memory.grow(1);
  return new Uint8Array(wasm.memory.buffer)[1];
};
console.log('grown during a call', wasm.viaHost(0), wasm.grow());

const nameOf = (act) => () => {
  try {
    return act();
  } catch (error) {
    return error.name;
  }
};
attempt(nameOf(() => wasm.memory.buffer.transfer()));
attempt(nameOf(() => table.set(1, () => {})));
attempt(nameOf(() => table.get(2)));
attempt(nameOf(() => wasm.wide(1, 1)));
attempt(nameOf(() => new WebAssembly.Module(bytes.subarray(0, 40))));
attempt(nameOf(() => new WebAssembly.Instance(compiled, imports({ table: new WebAssembly.Table({ element: 'anyfunc', initial: 1 }) }))));
attempt(nameOf(() => new WebAssembly.Memory({ initial: 2, maximum: 1 })));
attempt(() => wasm.divide(1, 0));
attempt(() => wasm.load(1 << 20));
attempt(() => wasm.forever());
attempt(() => wasm.memory.grow(1));
attempt(() => new WebAssembly.Instance(compiled, imports({ log: 1 })));
attempt(() => new WebAssembly.Instance(compiled, imports({ counter: 1 })));
attempt(() => new WebAssembly.Instance(compiled, {}));

log = () => 0;
const other = new WebAssembly.Instance(compiled, imports({ counter: new WebAssembly.Global({ value: 'i32', mutable: true }), table: new WebAssembly.Table({ element: 'anyfunc', initial: 2 }) }));
table.set(1, other.exports.double);
console.log('a function of another instance', wasm.viaTable(1, 8), table.get(1) === other.exports.double);
console.log(WebAssembly.validate(bytes), WebAssembly.validate(bytes.subarray(1)));

WebAssembly.instantiate(bytes, imports()).then(({ instance, module }) => console.log('later', instance.exports.double(2), `${module}`));
WebAssembly.compile('text').catch((error) => console.log(error.message));
process.nextTick(() => console.log('tick'));
