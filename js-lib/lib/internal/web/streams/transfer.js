// Transferring streams to another thread. The stream stays where it is, piped through a message channel to a new one.
// The reading end sends a `pull` for each chunk that it wants, so back-pressure crosses too.
const { Inlet, Outlet } = internalBinding('web_streams');
const { INTERNAL } = require('internal/web/interface');
const { pipeUnwatched } = require('internal/web/streams/pipe');
const readables = require('internal/web/streams/readable');
const { runLastStep } = require('internal/web/streams/steps');
const writables = require('internal/web/streams/writable');
const { MessageChannel } = require('internal/worker/port');

/** @typedef {{ type: 'chunk' | 'pull' | 'close' | 'error', value?: unknown }} Note */
/**
 * @typedef {object} Port
 * @property {(note: Note) => void} postMessage
 * @property {(type: string, listener: (value: any) => void) => void} on
 * @property {() => void} close
 * @property {() => void} ref
 * @property {() => void} unref
 */

/**
 * Sends the last note. If its value cannot be cloned, the other end gets that error instead.
 * @param {Port} port
 * @param {Note} note
 */
function sendLast(port, note) {
  try {
    port.postMessage(note);
  } catch (error) {
    port.postMessage({ type: 'error', value: error });
    throw error;
  } finally {
    port.close();
  }
}

/** The port holds the loop only while a read is waiting for it. @param {Port} port @param {boolean} holdsLoop */
function receiver(port, holdsLoop) {
  const pull = () => {
    if (holdsLoop) port.ref();
    port.postMessage({ type: 'pull' });
  };
  const cancel = (/** @type {unknown} */ value) => runLastStep(() => sendLast(port, { type: 'error', value }));
  const outlet = new Outlet({ pull, cancel }, { highWaterMark: 0 });
  port.on('message', (/** @type {Note} */ { type, value }) => {
    port.unref();
    if (type === 'chunk') return outlet.enqueue(value);
    if (type === 'close') outlet.close();
    else outlet.fail(value);
    port.close();
  });
  port.unref();
  return outlet.start();
}

/** The port holds the loop only while a write is waiting for it. @param {Port} port @param {boolean} holdsLoop */
function sender(port, holdsLoop) {
  let wanted = 0;
  /** @type {(() => void) | undefined} */
  let wake;
  const send = async (/** @type {unknown} */ value) => {
    if (wanted === 0) {
      if (holdsLoop) port.ref();
      await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
    wanted--;
    try {
      port.postMessage({ type: 'chunk', value });
    } catch (error) {
      sendLast(port, { type: 'error', value: error });
      throw error;
    }
  };
  /** @type {Sink} */
  const sink = {
    write: send,
    close: () => runLastStep(() => sendLast(port, { type: 'close' })),
    abort: (value) => runLastStep(() => sendLast(port, { type: 'error', value })),
  };
  const inlet = new Inlet(sink, { highWaterMark: 1 });
  port.on('message', (/** @type {Note} */ { type, value }) => {
    port.unref();
    if (type === 'error') inlet.fail(value);
    wanted++;
    wake?.();
  });
  port.unref();
  return inlet.start();
}

/**
 * What a structured clone needs to transfer a readable stream, a writable one, or the two sides of a transform.
 * @param {{ readable?: { locked: boolean }, writable?: { locked: boolean } }} sides
 */
function describe({ readable, writable }) {
  const checkUnlocked = () => {
    const locked = (readable?.locked && 'ReadableStream') || (writable?.locked && 'WritableStream');
    if (locked) throw new DOMException(`Cannot transfer a locked ${locked}`, 'DataCloneError');
  };
  checkUnlocked();
  const output = readable && new MessageChannel();
  const input = writable && new MessageChannel();
  const connect = () => {
    // The same list may name a transform stream and one of its sides.
    checkUnlocked();
    if (output)
      pipeUnwatched(readables.checkReadable(readable, 'stream'), writables.streamOf(sender(output.port1, false)));
    if (input) pipeUnwatched(receiver(input.port1, false), writable);
  };
  const ports = { output: output?.port2, input: input?.port2 };
  return ['internal/web/streams/transfer', ports, connect, Object.values(ports).filter(Boolean)];
}

/** @param {{ output?: Port, input?: Port }} ports */
function revive({ output, input }) {
  const readable = output && readables.streamOf(receiver(output, true));
  const writable = input && writables.streamOf(sender(input, true));
  if (!readable || !writable) return readable ?? writable;
  return new (require('internal/web/streams/transform').TransformStream)(INTERNAL, writable, readable);
}

module.exports = { describe, revive };
