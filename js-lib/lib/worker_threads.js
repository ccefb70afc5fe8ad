const { threadId } = internalBinding('worker');

const isMainThread = threadId === 0;
const inside = isMainThread ? undefined : require('internal/worker/inside');

module.exports = {
  isInternalThread: false,
  isMainThread,
  parentPort: null,
  resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  threadId,
  threadName: inside?.given.name ?? '',
  workerData: inside ? inside.given.workerData : null,
};

if (inside) lazy.values(module.exports, 'internal/worker/inside', ['parentPort']);
lazy.values(module.exports, 'internal/worker/locks', ['locks']);
lazy.values(module.exports, 'internal/worker/worker', ['Worker']);
lazy.values(module.exports, 'internal/worker/port', ['MessageChannel', 'MessagePort']);
lazy.values(module.exports, 'internal/worker/broadcast', ['BroadcastChannel']);
lazy.functions(module.exports, 'internal/worker/port', ['receiveMessageOnPort']);
lazy.functions(module.exports, 'internal/worker/moved-port', ['moveMessagePortToContext']);
lazy.functions(module.exports, 'internal/worker/messaging', ['postMessageToThread']);
lazy.functions(module.exports, 'internal/worker/environment-data', ['getEnvironmentData', 'setEnvironmentData']);
lazy.functions(module.exports, 'internal/worker/clone', [
  'isMarkedAsUntransferable',
  'markAsUncloneable',
  'markAsUntransferable',
]);
