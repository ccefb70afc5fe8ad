// Where the steps of a fetch fall among ticks and immediates, and when its connection is used again.
const { withServer } = require('../../helpers/web.cjs');

const ports = [];
function answer(request, response) {
  if (!ports.includes(request.socket.remotePort)) ports.push(request.socket.remotePort);
  console.log('request on connection', ports.indexOf(request.socket.remotePort));
  response.end('a');
}

withServer(answer, async (url) => {
  // A connection is free only from the check phase after its response, so back-to-back calls take turns on two.
  for (let count = 0; count < 4; count++) await (await fetch(url)).text();

  await new Promise(setImmediate);
  await new Promise(setImmediate);
  setImmediate(console.log, 'immediate before');
  const pending = fetch(url);
  setImmediate(console.log, 'immediate after');
  const response = await pending;
  console.log('head');
  process.nextTick(console.log, 'tick');
  setImmediate(console.log, 'immediate');
  console.log('text', await response.text());

  const reader = (await fetch(url)).body.getReader();
  process.nextTick(console.log, 'tick');
  console.log(await reader.read());
  console.log(await reader.read());
});
