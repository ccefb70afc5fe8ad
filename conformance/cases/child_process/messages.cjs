// Messages arrive whole and in order, as JSON or as structured clones.
const { fork } = require('child_process');
const { once } = require('events');

async function echo(serialization, messages) {
  const child = fork(__filename, { serialization });
  const echoed = [];
  child.on('message', (message) => echoed.push(message) === messages.length && child.disconnect());
  for (const message of messages) child.send(message);
  await once(child, 'exit');
  return echoed;
}

async function main() {
  const large = 'é\n'.repeat(200000);
  const cyclic = {
    map: new Map([[1n, new Set([undefined])]]),
    when: new Date(0),
    bytes: Buffer.from('hi'),
    pattern: /a/g,
  };
  cyclic.self = cyclic;
  const [first, ...rest] = await echo('json', [large, null, { when: new Date(0), gone: undefined }]);
  console.log(first === large, rest);
  const [again, ...others] = await echo('advanced', [large, cyclic, [-0, NaN, new Float32Array([1.5])]]);
  console.log(again === large, others);
}

if (process.send) process.on('message', (message) => process.send(message));
else main();
