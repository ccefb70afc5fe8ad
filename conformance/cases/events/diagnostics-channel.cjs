const { AsyncLocalStorage } = require('async_hooks');
const { channel, hasSubscribers, subscribe, tracingChannel, unsubscribe } = require('diagnostics_channel');

process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const failing = () => {
  unsubscribe('news', failing);
  throw new Error('from a subscriber');
};
console.log(channel('news') === channel('news'), hasSubscribers('news'));
subscribe('news', failing);
subscribe('news', (message, name) => console.log(name, message));
channel('news').publish(1);
console.log(unsubscribe('news', failing), hasSubscribers('news'));

const storage = new AsyncLocalStorage();
const tracing = tracingChannel('work');
tracing.start.bindStore(storage, (trace) => trace.label);
const moments = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
const logger = (moment) => (trace) => console.log(moment, storage.getStore(), trace);
tracing.subscribe(Object.fromEntries(moments.map((moment) => [moment, logger(moment)])));
console.log(tracing.traceSync((number) => number + 1, { label: 'sync' }, null, 1));
tracing.tracePromise(() => Promise.reject('refused'), { label: 'promise' }).catch(console.log);
tracing.traceCallback((done) => setImmediate(done, null, 'result'), 0, { label: 'callback' }, null, console.log);
