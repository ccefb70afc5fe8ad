// The message channel between a parent and a child. It gives its target `send`, `disconnect` and their events.
const createFraming = require('internal/child_process/framing');
const { invalidArgType, missingArgs, nodeError } = internalBinding('errors');
const { checkObject } = internalBinding('validate');

const READ_SIZE = 65536;
const BACKLOG_LIMIT = 2 * READ_SIZE;
const MESSAGE_TYPES = ['string', 'object', 'number', 'boolean'];

const ignore = () => {};

/** @param {unknown} message @returns {message is Child.Notice} */
function isInternal(message) {
  const command = /** @type {Partial<Child.Notice> | null} */ (message)?.cmd;
  return typeof command === 'string' && command.length > 5 && command.startsWith('NODE_');
}

class Channel {
  /** Letters that wait for a handle to be acknowledged; null when none is in flight. @type {Child.Letter[] | null} */
  #outbox = null;
  /** Messages that arrived before anybody listened. @type {[unknown, unknown][]} */
  #unheard = [];
  /** Closes our copy of the handle in flight. @type {() => void} */
  #releaseHandle = ignore;
  /** @type {InstanceType<typeof import('./handles').HandlePassing> | undefined} */
  #handles;
  #refChosen = false;
  #framing;
  #pipe;
  #target;

  /** @param {Child.Peer} target @param {Net.Stream} pipe @param {string} serialization @param {() => void} onEnd */
  constructor(target, pipe, serialization, onEnd) {
    this.#target = target;
    this.#pipe = pipe;
    this.#framing = createFraming(serialization);
    target.on('newListener', (/** @type {unknown} */ event) => {
      if (event === 'message' && this.#unheard.length > 0) process.nextTick(() => this.#replay());
    });
    const dispatch = (/** @type {unknown} */ message) => this.#dispatch(message);
    /** @param {Buffer} chunk */
    const receive = (chunk) => {
      this.#framing.decode(chunk, dispatch);
      return READ_SIZE;
    };
    pipe.acceptDescriptors();
    pipe.divert(receive, READ_SIZE, () => this.#ended(onEnd));
    pipe.readStart();
  }

  get fd() {
    return this.#pipe.fd;
  }

  ref() {
    this.#refChosen = true;
    this.#pipe.ref();
  }

  unref() {
    this.#refChosen = true;
    this.#pipe.unref();
  }

  /** Has no effect once `ref` or `unref` has been called. @param {boolean} wanted */
  suggestRef(wanted) {
    if (this.#refChosen) return;
    if (wanted) this.#pipe.ref();
    else this.#pipe.unref();
  }

  /** @param {Child.Letter} letter @returns {boolean} false when the sender should slow down */
  post(letter) {
    if (this.#outbox) return this.#outbox.push(letter) === 1;
    const parcel = letter.handle ? this.#passing().pack(letter) : undefined;
    const bytes = this.#framing.encode(parcel ? parcel.message : letter.message);
    if (parcel) {
      this.#outbox = [];
      this.#releaseHandle = parcel.detach();
    }
    this.#write(bytes, parcel?.fd, letter.callback);
    return this.#pipe.writeQueueSize < BACKLOG_LIMIT;
  }

  /** Sends a message of the protocol's own, whose loss is no error. @param {Child.Notice} message */
  notify(message) {
    if (this.#target.connected) this.#write(this.#framing.encode(message), undefined, ignore);
  }

  disconnect() {
    this.#target.connected = false;
    if (!this.#outbox) this.#close();
  }

  /** @param {string | Uint8Array} bytes @param {number | undefined} fd @param {Function} [callback] */
  #write(bytes, fd, callback) {
    let returned = false;
    /** @type {Done} */
    const done = (failure) => {
      if (returned) callback?.(null);
      else if (failure) reportFailure(this.#target, failure, callback);
      else if (callback) process.nextTick(callback, null);
    };
    if (fd !== undefined) this.#pipe.attachDescriptor(fd);
    this.#pipe.write(bytes, 'utf8', done);
    returned = true;
  }

  #passing() {
    return (this.#handles ??= new (require('internal/child_process/handles').HandlePassing)(this, this.#target));
  }

  /** @param {unknown} message */
  #dispatch(message) {
    if (!isInternal(message)) return process.nextTick(this.#deliver, message, undefined);
    const fd = message.cmd === 'NODE_HANDLE' ? this.#pipe.takeDescriptor() : undefined;
    process.nextTick(() => {
      this.#obey(message, fd);
      this.#target.emit('internalMessage', message);
    });
  }

  /** @param {Child.Notice} message @param {number | undefined} fd */
  #obey(message, fd) {
    if (message.cmd === 'NODE_HANDLE_ACK' || message.cmd === 'NODE_HANDLE_NACK') return this.#acknowledged();
    if (message.cmd.startsWith('NODE_SOCKET_')) return this.#passing().onAccounting(message);
    if (message.cmd !== 'NODE_HANDLE') return;
    this.notify({ cmd: 'NODE_HANDLE_ACK' });
    // The descriptor is lost on the way when this process has none to spare.
    if (fd === undefined) return this.#deliver(message.msg, undefined);
    this.#passing().unpack(message, fd, (handle) => process.nextTick(this.#deliver, message.msg, handle));
  }

  #acknowledged() {
    const waiting = this.#outbox;
    if (!waiting) return;
    this.#outbox = null;
    this.#releaseHandle();
    for (const letter of waiting) this.post(letter);
    if (!this.#target.connected && !this.#outbox) this.#close();
  }

  /** @param {unknown} message @param {unknown} handle */
  #deliver = (message, handle) => {
    if (isInternal(message)) this.#target.emit('internalMessage', message, handle);
    else if (this.#target.listenerCount('message') > 0) this.#target.emit('message', message, handle);
    else this.#unheard.push([message, handle]);
  };

  #replay() {
    for (const [message, handle] of this.#unheard.splice(0)) this.#deliver(message, handle);
  }

  /** @param {() => void} onEnd */
  #ended(onEnd) {
    if (this.#target.connected) this.#target.disconnect?.();
    this.#pipe.close();
    // No acknowledgement can come now, so the letters that waited for one get their errors.
    this.#acknowledged();
    onEnd();
  }

  #close() {
    if (!this.#target.channel) return;
    this.#target.channel = null;
    process.nextTick(() => {
      this.#pipe.close();
      this.#target.emit('disconnect');
    });
  }
}

/** @param {Child.Peer} target @param {Error} failure @param {Function} [callback] */
function reportFailure(target, failure, callback) {
  if (callback) process.nextTick(callback, failure);
  else process.nextTick(() => target.emit('error', failure));
}

/**
 * @param {unknown} message @param {unknown} handle @param {unknown} options @param {unknown} callback
 * @returns {Child.Letter}
 */
function toLetter(message, handle, options, callback) {
  if (typeof handle === 'function') return toLetter(message, undefined, undefined, handle);
  if (typeof options === 'function') return toLetter(message, handle, undefined, options);
  const checked = options === undefined ? undefined : checkObject(options, 'options');
  if (message === undefined) throw missingArgs('message');
  if (!MESSAGE_TYPES.includes(typeof message)) throw invalidArgType('message', MESSAGE_TYPES, message);
  if (handle) require('internal/child_process/handles').describeHandle(handle);
  return { message, handle, options: checked, callback: typeof callback === 'function' ? callback : undefined };
}

/**
 * @param {Child.Peer} target @param {Net.Stream} pipe @param {string} serialization
 * @param {() => void} onEnd Called when the other side has closed the channel.
 */
function openChannel(target, pipe, serialization, onEnd) {
  const channel = new Channel(target, pipe, serialization, onEnd);
  target.channel = channel;
  target.connected = true;
  Object.defineProperty(target, '_channel', { get: () => target.channel, configurable: true });

  target.send = function send(message, handle, options, callback) {
    const letter = toLetter(message, handle, options, callback);
    if (target.connected) return channel.post(letter);
    reportFailure(target, nodeError('ERR_IPC_CHANNEL_CLOSED'), letter.callback);
    return false;
  };
  target.disconnect = function disconnect() {
    if (target.connected) channel.disconnect();
    else target.emit('error', nodeError('ERR_IPC_DISCONNECTED'));
  };
  return channel;
}

module.exports = { openChannel };
