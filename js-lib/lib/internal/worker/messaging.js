// `postMessageToThread`, which reaches any thread by its id and learns how the message was taken.

const binding = internalBinding('worker');
const { nodeError } = internalBinding('errors');
const { checkNumber } = internalBinding('validate');
const { toTransferList } = require('internal/worker/clone');
const { MessageChannel } = require('internal/worker/port');

/** @param {number} threadId @param {unknown} value @param {unknown} [transferList] @param {number} [timeout] */
async function postMessageToThread(threadId, value, transferList, timeout) {
  if (typeof transferList === 'number' && timeout === undefined) [timeout, transferList] = [transferList, undefined];
  if (timeout !== undefined) checkNumber(timeout, 'timeout', 0);
  if (threadId === binding.threadId) throw nodeError('ERR_WORKER_MESSAGING_SAME_THREAD');

  const { port1: answers, port2: reply } = new MessageChannel();
  /** @type {TimerHandle | undefined} */
  let timer;
  try {
    const transfer = [reply, ...(toTransferList(transferList) ?? [])];
    const message = ['deliver', value, binding.threadId, reply];
    const isSent = threadId === threadId >>> 0 && binding.postToThread(threadId, message, transfer);
    if (!isSent) throw nodeError('ERR_WORKER_MESSAGING_FAILED');
    /** @type {`ERR_${string}` | undefined} */
    const problem = await new Promise((resolve) => {
      answers.once('message', resolve).once('close', () => resolve('ERR_WORKER_MESSAGING_FAILED'));
      if (timeout !== undefined) timer = setTimeout(resolve, timeout, 'ERR_WORKER_MESSAGING_TIMEOUT');
    });
    if (problem) throw nodeError(problem);
  } finally {
    clearTimeout(timer);
    answers.close();
  }
}

/** @param {unknown} value @param {number} source @param {MessagePort} reply */
function deliver(value, source, reply) {
  try {
    reply.postMessage(process.emit('workerMessage', value, source) ? undefined : 'ERR_WORKER_MESSAGING_FAILED');
  } catch {
    reply.postMessage('ERR_WORKER_MESSAGING_ERRORED');
  }
}

module.exports = { deliver, postMessageToThread };
