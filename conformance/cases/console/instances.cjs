const { Console } = require('console');
const { Writable } = require('stream');
const { attempt } = require('../../helpers/attempt.cjs');

const sink = (name) =>
  new Writable({
    write(chunk, _encoding, done) {
      console.log(name, JSON.stringify(String(chunk)));
      done();
    },
  });
const own = new Console({ stdout: sink('out'), stderr: sink('err'), colorMode: true, groupIndentation: 4 });
own.group(1);
own.assert(false, 'because %s', 'so');
console.log(own instanceof Console, console instanceof Console);

const broken = new Writable({
  write() {
    throw new Error('broken');
  },
});
attempt(() => new Console(broken).log('swallowed'));
attempt(() => new Console({ stdout: { write: broken._write }, ignoreErrors: false }).log('thrown'));
attempt(() => new Console());

require('diagnostics_channel').subscribe('console.info', (args) => args.push('and more'));
console.info('published');
