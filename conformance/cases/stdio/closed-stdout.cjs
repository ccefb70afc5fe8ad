// When the reader has gone, the console lets one turn's failures pass and then reports EPIPE, as a direct write does.
const { spawn } = require('child_process');
const { once } = require('events');

const roles = {
  'one turn of logs': () => [1, 2, 3].forEach((line) => console.log(line)),
  'logs in two turns': () => {
    console.log(1);
    setImmediate(() => console.log(2));
  },
  'a write': () => process.stdout.write('1'),
  'a write with a listener': () => process.stdout.on('error', (error) => console.error('heard', error.code)).write('1'),
};

async function main() {
  for (const role of Object.keys(roles)) {
    const child = spawn(process.execPath, [__filename, role]);
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    await once(child.stdout.destroy(), 'close');
    child.stdin.end();
    const [code] = await once(child, 'close');
    console.log(`${role}: exit ${code},`, /heard EPIPE|write EPIPE/.exec(errors)?.[0] ?? 'silent');
  }
}

if (process.argv[2]) process.stdin.resume().on('end', roles[process.argv[2]]);
else main();
