// The body of a request or a response. Its stream is made only if somebody asks for it.
const { encodeUtf8 } = internalBinding('buffer');
const { isAnyArrayBuffer, isUint8Array } = internalBinding('types');

/** @typedef {InstanceType<typeof import('internal/web/fetch/download').Download>} Download */

const NOTHING = new Uint8Array(0);
const readables = () => require('internal/web/streams/readable');

/** The bytes of the chunks, in memory of their own. @param {Uint8Array[]} chunks */
function joinChunks(chunks) {
  let size = 0;
  for (let index = 0; index < chunks.length; index++) size += chunks[index].length;
  const whole = new Uint8Array(size);
  for (let index = 0, offset = 0; index < chunks.length; offset += chunks[index++].length)
    whole.set(chunks[index], offset);
  return whole;
}

/** @param {Uint8Array} bytes */
function outletOfBytes(bytes) {
  const pull = () => {
    if (bytes.length > 0) outlet.enqueue(bytes.slice());
    outlet.end();
  };
  const outlet = new (require('internal/web/streams/byte-outlet').ByteOutlet)({ pull });
  return outlet.start();
}

/**
 * A byte stream of what an async iterable gives, such as a Node stream.
 * @param {AsyncIterable<string | Uint8Array>} iterable
 */
function outletOfIterable(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  const pull = async () => {
    for (let step; outlet.isOpen && !(step = await iterator.next()).done;) {
      const chunk = new Uint8Array(isUint8Array(step.value) ? step.value : Buffer.from(step.value));
      if (chunk.length > 0) return outlet.enqueue(chunk);
    }
    outlet.end();
  };
  const outlet = new (require('internal/web/streams/byte-outlet').ByteOutlet)({
    pull,
    cancel: async () => iterator.return?.(),
  });
  return outlet.start();
}

class Body {
  /** Once there is a stream, it alone says whether the body has been read. @type {Outlet | undefined} */
  outlet;
  /** @type {object | undefined} */
  #stream;
  /** The content has been used with no stream. */
  #isTaken = false;

  /**
   * @param {Uint8Array | Blob | undefined} content what can be sent any number of times; never changed
   * @param {Download} [download] what is arriving
   */
  constructor(content, download) {
    this.content = content;
    this.download = download;
  }

  /** @param {Outlet} outlet @param {object} [stream] its public face, if it has one */
  static over(outlet, stream) {
    const body = new Body(undefined);
    body.outlet = outlet;
    body.#stream = stream;
    return body;
  }

  get isUsed() {
    return this.outlet ? this.outlet.isDisturbed : this.#isTaken;
  }

  get isUnusable() {
    return this.outlet ? this.outlet.isDisturbed || this.outlet.isLocked : this.#isTaken;
  }

  get stream() {
    return (this.#stream ??= readables().streamOf(this.open()));
  }

  /** @returns {Outlet} */
  open() {
    if (this.outlet) return this.outlet;
    const { content } = this;
    if (this.#isTaken) {
      this.outlet = outletOfBytes(NOTHING);
      this.outlet.acquire();
      this.outlet.cancel(undefined);
    } else if (this.download) {
      this.outlet = this.download.open();
    } else {
      this.outlet = isUint8Array(content)
        ? outletOfBytes(content)
        : readables().checkReadable(content?.stream(), 'body');
    }
    return this.outlet;
  }

  /** Leaves this body used, and gives one with what was in it. */
  take() {
    const { content, outlet } = this;
    this.#isTaken = true;
    if (outlet) {
      outlet.acquire();
      outlet.disturb();
    }
    return outlet && !content ? Body.over(relay(outlet)) : new Body(content);
  }

  /** A locked stream of the body. Content that is at hand gets a new one each time, for redirects. */
  openForSending() {
    const outlet = (this.content ? new Body(this.content) : this).open();
    outlet.acquire();
    return outlet;
  }

  clone() {
    if (this.content && !this.outlet) return new Body(this.content);
    const [mine, other] = require('internal/web/streams/tee').tee(this.open(), true);
    this.outlet = mine;
    this.#stream = undefined;
    return Object.assign(Body.over(other), { content: this.content });
  }

  /**
   * @template T
   * @param {(bytes: Uint8Array, headers: HeaderList) => T} convert may keep the bytes
   * @param {HeaderList} headers
   * @returns {Promise<T>}
   */
  async readAll(convert, headers) {
    if (this.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
    const { content, download } = this;
    if (this.outlet || !(download || isUint8Array(content))) {
      const outlet = this.open();
      outlet.acquire();
      const chunks = [];
      for (let step; !(step = await outlet.nextResult()).done;) {
        if (!isUint8Array(step.value)) throw new TypeError('Received non-Uint8Array chunk');
        chunks.push(step.value);
      }
      return convert(joinChunks(chunks), headers);
    }
    this.#isTaken = true;
    if (download) {
      const chunks = await download.collect();
      return convert(chunks.length === 1 ? chunks[0] : joinChunks(chunks), headers);
    }
    // As long as Node takes to start a stream, read the chunk and read the end.
    for (let turn = 0; turn < 3; turn++) await undefined;
    return convert(/** @type {Uint8Array} */ (content).slice(), headers);
  }
}

/** An unlocked stream of what a locked one gives. @param {Outlet} source */
function relay(source) {
  const pull = async () => {
    const { value, done } = await source.nextResult();
    if (done) outlet.close();
    else outlet.enqueue(value);
  };
  const cancel = (/** @type {unknown} */ reason) => source.cancel(reason);
  const outlet = new (internalBinding('web_streams').Outlet)({ pull, cancel }, { highWaterMark: 0 });
  return outlet.start();
}

/** @param {unknown} given @returns {{ body: Body, type?: string }} */
function extract(given) {
  if (typeof given === 'object' && given !== null) {
    if (ArrayBuffer.isView(given))
      return { body: new Body(new Uint8Array(given.buffer, given.byteOffset, given.byteLength).slice()) };
    if (isAnyArrayBuffer(given)) return { body: new Body(new Uint8Array(given).slice()) };
    if (given instanceof URLSearchParams) {
      return { body: new Body(encodeUtf8(`${given}`)), type: 'application/x-www-form-urlencoded;charset=UTF-8' };
    }
    const object = Object(given);
    const tag = object[Symbol.toStringTag];
    if (tag === 'FormData') {
      const { blob, type } = require('internal/web/fetch/multipart').encodeForm(object);
      return { body: new Body(blob), type };
    }
    if ((tag === 'Blob' || tag === 'File') && require('internal/buffer/blob').partsOf(given)) {
      return { body: new Body(object), type: object.type };
    }
    if (typeof object[Symbol.asyncIterator] === 'function') {
      if (object.locked || require('internal/stream/status').isDisturbed(object)) {
        throw new TypeError('Response body object should not be disturbed or locked');
      }
      const outlet = readables().outletOf(given);
      return { body: outlet ? Body.over(outlet, given) : Body.over(outletOfIterable(object)) };
    }
  }
  return { body: new Body(encodeUtf8(`${given}`)), type: 'text/plain;charset=UTF-8' };
}

/**
 * The body for what a program gave. Its type goes into `headers`, unless they have one.
 * @param {unknown} given @param {HeaderList} headers
 */
function toBody(given, headers) {
  const { body, type } = extract(given);
  if (type && !headers.has('content-type')) headers.append('content-type', type);
  return body;
}

/** @param {Uint8Array} bytes */
function asBuffer(bytes) {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** @param {Uint8Array} bytes */
function toText(bytes) {
  const text = Buffer.prototype.toString.call(bytes);
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

const typeOf = (/** @type {HeaderList} */ headers) => require('internal/web/fetch/media-type').mediaTypeOf(headers);

/** @type {Record<string, (bytes: Uint8Array, headers: HeaderList) => unknown>} */
const READERS = {
  blob: (bytes, headers) => require('internal/buffer/blob').blobOf([bytes], `${typeOf(headers) ?? ''}`),
  arrayBuffer: (bytes) => bytes.buffer,
  text: toText,
  json: (bytes) => JSON.parse(toText(bytes)),
  formData: (bytes, headers) => require('internal/web/fetch/multipart').decodeForm(asBuffer(bytes), typeOf(headers)),
  bytes: (bytes) => bytes,
};

/**
 * Adds `text()` and its kin.
 * @param {Function} type @param {(owner: unknown) => { body: Body | null, headers: HeaderList }} stateOf
 */
function addReaders(type, stateOf) {
  for (const [name, convert] of Object.entries(READERS)) {
    const method = {
      [name]() {
        try {
          const { body, headers } = stateOf(this);
          return body ? body.readAll(convert, headers) : Promise.resolve(convert(new Uint8Array(0), headers));
        } catch (error) {
          return Promise.reject(error);
        }
      },
    };
    Object.assign(type.prototype, method);
  }
}

module.exports = { Body, addReaders, toBody };
