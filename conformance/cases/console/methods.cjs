console.group('outer');
console.log('two\nlines', { a: 1 });
console.group();
console.count();
console.count();
console.groupEnd();
console.countReset();
console.count();
console.groupEnd();
console.dir({ a: { b: { c: 1 } } }, { depth: 0 });
console.table([{ name: '日本', size: 1 }, { name: 'x', extra: [1] }, 5]);
console.table(new Map([['key', { a: 1 }]]));

// Other methods go through a patched `log`, and all of them through a patched stream.
const { log } = console;
console.log = (text) => log(`<${text}>`);
console.count('patched');
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, text.toUpperCase());
log('shouted');
