const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');
const { attempt } = require('../../helpers/attempt.cjs');

{
  const { port1, port2 } = new MessageChannel();
  attempt(() => port1.postMessage(null, [port1]));
  attempt(() => port1.postMessage(null, [1]));
  attempt(() => port1.postMessage());
  console.log(port1.postMessage('queued'));
  port2.close();
  console.log(receiveMessageOnPort(port2), port2.postMessage('too late'));
}

// Closing a port in its listener does not cut short the messages that have arrived.
const { port1, port2 } = new MessageChannel();
port2.on('message', (message) => {
  console.log(message);
  port2.close();
});
port2.on('close', () => console.log('close'));
port1.postMessage(1);
port1.postMessage(2);
