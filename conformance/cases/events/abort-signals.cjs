const { addAbortListener } = require('events');

const controller = new AbortController();
const { signal } = controller;
const follower = AbortSignal.any([new AbortController().signal, signal]);
const second = AbortSignal.any([follower]);
second.onabort = () => console.log('second follower', second.reason === signal.reason);
follower.onabort = () => console.log('follower');
signal.onabort = () => console.log('replaced');
signal.addEventListener('abort', (event) => {
  console.log('all are marked first', follower.aborted, second.aborted, event.isTrusted);
  event.stopImmediatePropagation();
});
signal.onabort = () => console.log('the handler keeps its place');
addAbortListener(signal, () => console.log('cannot be stopped'));
console.log(controller);
controller.abort();
controller.abort('again');

const { reason } = signal;
console.log(signal, reason instanceof DOMException, reason instanceof Error, reason.name, reason.code, reason.message);
console.log(reason.stack.split('\n')[0], Object.keys(reason), DOMException.TIMEOUT_ERR);
const custom = new DOMException('text', { name: 'DataCloneError', cause: 1 });
console.log(String(custom), custom.code, custom.cause, structuredClone(custom).name, AbortSignal.any([signal]).aborted);

for (const misuse of [() => new AbortSignal(), () => AbortSignal.timeout(-1), () => AbortSignal.any([1]), () => AbortSignal.any(1)]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.code);
  }
}

// The timer of a timeout signal does not hold the process.
const holder = setInterval(() => {}, 1000);
AbortSignal.timeout(1e6).onabort = () => console.log('never');
AbortSignal.any([AbortSignal.timeout(1)]).onabort = ({ target }) => {
  console.log(target.reason.name);
  clearInterval(holder);
};
