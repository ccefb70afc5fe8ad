// Small chunks through a pipeline of a source, two transforms and a sink.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { PassThrough, Readable, Writable, pipeline } = require('stream');

const chunk = Buffer.alloc(100);
let left = 300_000 * SCALE;
let total = 0;
const source = new Readable({ read: () => source.push(left-- > 0 ? chunk : null) });
const sink = new Writable({ write: (data, _, done) => done(void (total += data.length)) });
pipeline(source, new PassThrough(), new PassThrough(), sink, () => console.log(total));
