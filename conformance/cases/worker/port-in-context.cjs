// A port that is moved to a vm context makes its messages out of that context's built-ins.
const vm = require('vm');
const { moveMessagePortToContext } = require('worker_threads');

const { port1, port2 } = new MessageChannel();
const context = vm.createContext();
context.port = moveMessagePortToContext(port1, context);
vm.runInContext('port.onmessage = ({ data }) => port.postMessage([data instanceof Map, data]); port.start()', context);
port2.once('message', (answer) => {
  console.log(answer);
  port2.close();
});
port2.postMessage(new Map([[1, 2]]));
