// A 1 ms interval steps a state machine whose waits are deadlines, so socket data flows meanwhile.
const { connections } = require('../../helpers/tcp.cjs');

connections(1, ([{ client, peer }]) => {
  let state = 'configure';
  let deadline;
  let reading;
  peer.on('data', (data) => peer.write(String(data) === 'setup' ? 'ack' : '42'));
  client.on('data', (data) => {
    console.log(`got ${data} in state ${state}`);
    if (state === 'collect') reading = String(data);
  });
  const steps = {
    configure() { client.write('setup'); deadline = performance.now() + 60; return 'settle'; },
    settle: () => (performance.now() < deadline ? 'settle' : 'request'),
    request() { client.write('sample'); return 'collect'; },
    collect: () => (reading ? 'done' : 'collect'),
  };
  const ticker = setInterval(() => {
    const next = steps[state]();
    if (next !== state) console.log(state, '->', next);
    state = next;
    if (state === 'done') { clearInterval(ticker); client.end(); }
  }, 1);
});
