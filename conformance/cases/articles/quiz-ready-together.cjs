// A timer, socket data and a pool job all become ready during one immediate: the timer goes first.
const fs = require('fs');
const { spin } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(1, ([{ client, peer }]) => {
  const seen = [];
  const note = (label) => () => {
    if (seen.push(label) < 3) return;
    console.log(seen[0], 'then', seen.slice(1).sort().join(' and '));
    client.destroy();
    peer.destroy();
  };
  peer.on('data', note('socket'));
  setImmediate(() => {
    client.write('x');
    fs.stat(__filename, note('stat'));
    setTimeout(note('timeout'), 1);
    spin(50);
  });
});
