const { StringDecoder } = require('string_decoder');
const { describeKey, isUnfinished } = require('internal/readline/keys');

const ESCAPE = '\x1b';
const ESCAPE_TIMEOUT = 500;

/** @type {WeakSet<object>} */
const decoded = new WeakSet();

/**
 * Makes `stream` emit `keypress` for as long as something listens for it.
 * @param {Emitter} stream
 * @param {Partial<LineReader>} owner the interface, which says how long to wait after an escape
 */
function emitKeypressEvents(stream, owner = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  let sequence = '';
  /** @type {TimerHandle | undefined} */
  let timer;

  function emitKey() {
    const text = sequence;
    sequence = '';
    stream.emit('keypress', text[0] === ESCAPE ? undefined : text, describeKey(text));
  }

  /** @param {Buffer | string} chunk */
  function onData(chunk) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', onNewListener);
      return;
    }
    const characters = [...decoder.write(chunk)];
    if (characters.length === 0) return;
    clearTimeout(timer);
    characters.forEach((character, index) => {
      // A tab in the middle of pasted text is just a tab.
      owner.isCompletionEnabled = index === characters.length - 1;
      sequence += character;
      if (!isUnfinished(sequence)) emitKey();
    });
    // Only time tells the Escape key from the start of a sequence.
    if (sequence.endsWith(ESCAPE)) timer = setTimeout(emitKey, owner.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
  }

  /** @param {string} event */
  function onNewListener(event) {
    if (event !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { emitKeypressEvents };
