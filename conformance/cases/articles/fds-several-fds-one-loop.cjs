// Three sockets ready at once are served one after another in a single poll phase.
const { spin } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(3, (made) => {
  const served = [];
  let busy = false;
  let overlapped = false;
  made.forEach(({ peer }) => peer.on('data', (data) => {
    overlapped ||= busy;
    busy = true;
    if (served.push(String(data)) === 1) setImmediate(() => {
      console.log('served before the check phase:', served.sort().join());
      console.log('overlapped:', overlapped);
      for (const pair of made) { pair.client.destroy(); pair.peer.destroy(); }
    });
    spin(2);
    busy = false;
  }));
  setImmediate(() => {
    made.forEach(({ client }, i) => client.write('abc'[i]));
    spin(20);
  });
});
