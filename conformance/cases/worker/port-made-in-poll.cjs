// A port made by a pool callback hears its message in the next poll, even if an older port is served in this one.
const fs = require('fs');

function post(hear) {
  const { port1, port2 } = new MessageChannel();
  port1.once('message', () => {
    port1.close();
    hear();
  });
  port2.postMessage(0);
}

// Some older port has a message waiting in every poll until the stat is back.
let waiting = true;
const keepPosting = () => waiting && post(keepPosting);
keepPosting();

fs.stat(__filename, () => {
  waiting = false;
  post(() => console.log('message'));
  setImmediate(() => console.log('immediate'));
});
