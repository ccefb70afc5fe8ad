// The console prints through whatever process.stdout.write is at the time.
console.log('before');
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, `[${text.trim()}]\n`);
console.log('during', 'é');
process.stdout.write = write;
console.log('after');
process.stdout.destroy();
setImmediate(() => console.log('after destroy'));
