// Ways of building on streams that predate classes, and state that packages reach into.
const { Duplex, Readable, Stream, Writable, finished } = require('stream');
const { inherits } = require('util');

function Both() {
  Duplex.call(this);
  Readable.call(this, { encoding: 'utf8' });
  this._writableState.objectMode = true;
}
inherits(Both, Duplex);
Both.prototype._read = () => {};
Both.prototype._write = function (value, _, done) {
  this.push(JSON.stringify(value));
  done();
};

const both = new Both();
const { emit } = both;
both.emit = function (event, ...args) {
  console.log('emit', event);
  return emit.call(this, event, ...args);
};
both.on('finish', () => both.push(null)).on('data', console.log);
both.cork();
both.write({ a: 1 });
console.log(both instanceof Writable, both._writableState.getBuffer()[0].chunk, both._writableState.length);
both.end({ b: 2 });

finished(both, () => {
  const old = Object.assign(new Stream(), { readable: true });
  old.pipe(new Writable({ write: (chunk, _, done) => done(console.log('piped', chunk)) }));
  new Readable().wrap(old).on('data', (chunk) => console.log('wrapped', chunk)).on('end', () => console.log('end'));
  old.emit('data', 'x');
  old.emit('end');
});
