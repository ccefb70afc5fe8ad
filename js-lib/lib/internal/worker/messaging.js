// `postMessageToThread`, which reaches any thread by its id and learns how the message was taken.

const binding = internalBinding('worker');
const { error } = internalBinding('errors');
const { checkNumber } = internalBinding('validate');
const { toTransferList } = require('internal/worker/clone');
const { MessageChannel } = require('internal/worker/port');

const FAILURES = {
  SAME_THREAD: 'Cannot send a message to the same thread',
  FAILED: 'Cannot find the destination thread or listener',
  ERRORED: 'The destination thread threw an error while processing the message',
  TIMEOUT: 'Sending a message to another thread timed out',
};

/** @param {keyof FAILURES} kind */
const failure = (kind) => error(`ERR_WORKER_MESSAGING_${kind}`, FAILURES[kind]);

/**
 * @param {number} threadId
 * @param {unknown} value
 * @param {unknown} [transferList]
 * @param {number} [timeout]
 */
async function postMessageToThread(threadId, value, transferList, timeout) {
  if (typeof transferList === 'number' && timeout === undefined) [timeout, transferList] = [transferList, undefined];
  if (timeout !== undefined) checkNumber(timeout, 'timeout', 0);
  if (threadId === binding.threadId) throw failure('SAME_THREAD');

  const { port1: answers, port2: reply } = new MessageChannel();
  let timer;
  try {
    const transfer = [reply, ...(toTransferList(transferList) ?? [])];
    const message = ['deliver', value, binding.threadId, reply];
    if (threadId !== threadId >>> 0 || !binding.postToThread(threadId, message, transfer)) throw failure('FAILED');
    const problem = await new Promise((resolve) => {
      answers.once('message', resolve).once('close', () => resolve('FAILED'));
      if (timeout !== undefined) timer = setTimeout(resolve, timeout, 'TIMEOUT');
    });
    if (problem) throw failure(problem);
  } finally {
    clearTimeout(timer);
    answers.close();
  }
}

/**
 * @param {unknown} value
 * @param {number} source
 * @param {any} reply
 */
function deliver(value, source, reply) {
  try {
    reply.postMessage(process.emit('workerMessage', value, source) ? undefined : 'FAILED');
  } catch {
    reply.postMessage('ERRORED');
  }
}

module.exports = { deliver, postMessageToThread };
