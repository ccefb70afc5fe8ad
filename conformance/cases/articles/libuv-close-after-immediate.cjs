// A destroyed socket's close event follows this turn's immediates and precedes the next turn's.
const { say } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(1, ([{ client, peer }]) => {
  client.on('close', () => { console.log('close'); peer.destroy(); }).destroy();
  setImmediate(() => {
    console.log('immediate');
    setImmediate(say('next immediate'));
  });
  process.nextTick(say('tick'));
});
