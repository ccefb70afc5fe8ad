// One callback that waits in a blocking read holds up another socket's data and a due timer.
const fs = require('fs');
const { say } = require('../../helpers/callbacks.cjs');
const { makeFifo } = require('../../helpers/scratch.cjs');
const { connections } = require('../../helpers/tcp.cjs');

const fifo = makeFifo();
connections(1, ([{ client, peer }]) => {
  peer.on('data', say('socket data'));
  setImmediate(() => {
    require('child_process').spawn('sh', ['-c', 'exec >"$0"; sleep 0.05; printf frame', fifo], { stdio: 'ignore' });
    client.end('x').resume();
    setTimeout(say('timeout'), 1);
    console.log('blocking read gave', fs.readFileSync(fifo, 'utf8'));
  });
});
