// The classes that write and read V8's format a step at a time, with raw numbers and bytes between the values.
const binding = internalBinding('worker');
const { nodeError } = internalBinding('errors');
const { isAnyArrayBuffer, isArrayBuffer } = internalBinding('types');

const HEADER = binding.serialize(undefined).subarray(0, 2);
const OLDEST_VERSION = 14;
/** Begins an object that the program writes itself. */
const HOST_OBJECT = 0x5c;

/** @param {unknown} view @param {string} name */
function toBytes(view, name) {
  if (!ArrayBuffer.isView(view)) throw nodeError('ERR_INVALID_ARG_TYPE', `${name} must be a TypedArray or a DataView`);
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** Seven bits a byte, the lowest first. @param {bigint} number */
function toVarint(number) {
  const bytes = [];
  for (; number >= 0x80n; number >>= 7n) bytes.push(Number(number & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(number)]);
}

class Serializer {
  /** @type {Buffer[]} */
  #chunks = [];
  /** @type {Map<ArrayBuffer, number>} */
  #transferIds = new Map();
  #viewsAreHostObjects = false;
  #writing = binding.startWriting();

  /** What the native writer asks about. */
  #program = {
    refusal: (/** @type {string} */ message) => this._getDataCloneError(message),
    transferId: (/** @type {ArrayBuffer} */ buffer) => this.#transferIds.get(buffer),
    isHostObject: () => this.#viewsAreHostObjects,
    hostBytes: (/** @type {ArrayBufferView} */ view) => {
      const earlier = this.#chunks.splice(0);
      try {
        this._writeHostObject(view);
        return Buffer.concat(this.#chunks);
      } finally {
        this.#chunks = earlier;
      }
    },
  };

  writeHeader() {
    this.#chunks.push(HEADER);
  }

  /** @param {unknown} value */
  writeValue(value) {
    const bytes = this.#writing.write(value, this.#program);
    this.#chunks.push(bytes);
    return true;
  }

  releaseBuffer() {
    return Buffer.concat(this.#chunks.splice(0));
  }

  /** @param {number} id @param {unknown} arrayBuffer */
  transferArrayBuffer(id, arrayBuffer) {
    if (!isArrayBuffer(arrayBuffer)) throw nodeError('ERR_INVALID_ARG_TYPE', 'arrayBuffer must be an ArrayBuffer');
    this.#transferIds.set(arrayBuffer, id >>> 0);
  }

  /** @param {number} value */
  writeUint32(value) {
    this.#chunks.push(toVarint(BigInt(value >>> 0)));
  }

  /** @param {number} high @param {number} low */
  writeUint64(high, low) {
    this.#chunks.push(toVarint((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0)));
  }

  /** @param {number} value */
  writeDouble(value) {
    this.#chunks.push(Buffer.from(Float64Array.of(value).buffer));
  }

  /** @param {ArrayBufferView} source */
  writeRawBytes(source) {
    this.#chunks.push(Buffer.from(toBytes(source, 'source')));
  }

  /** @param {unknown} flag */
  _setTreatArrayBufferViewsAsHostObjects(flag) {
    this.#viewsAreHostObjects = Boolean(flag);
  }

  /** @param {string} message */
  _getDataCloneError(message) {
    return new Error(message);
  }

  /** @param {ArrayBufferView} view */
  _writeHostObject(view) {
    throw this._getDataCloneError(`${Object.prototype.toString.call(view)} could not be cloned.`);
  }
}

class Deserializer {
  /** @type {Map<number, ArrayBufferLike>} */
  #transferred = new Map();
  #position = 0;
  #version = 0;
  #bytes;
  #reading;

  /** What the native reader asks about. It takes an answer that is no object as a fault of the data. */
  #program = {
    transferred: (/** @type {number} */ id) => this.#transferred.get(id),
    hostObject: (/** @type {number} */ left) => {
      this.#position = this.#bytes.length - left;
      const object = this._readHostObject();
      return object && [object, this.#bytes.length - this.#position];
    },
  };

  /** @param {ArrayBufferView} buffer */
  constructor(buffer) {
    this.#bytes = toBytes(buffer, 'buffer');
    this.#reading = binding.startReading(buffer);
    this.buffer = buffer;
  }

  /** @param {number} length @param {string} method what to call it in the error */
  #take(length, method) {
    if (this.#position + length > this.#bytes.length) throw new Error(`${method}() failed`);
    return this.#bytes.subarray(this.#position, (this.#position += length));
  }

  /** @param {string} method */
  #varint(method) {
    for (let number = 0n, shift = 0n; ; shift += 7n) {
      const byte = this.#take(1, method)[0];
      if (shift < 64n) number |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  readHeader() {
    const [mark, version] = this.#bytes.subarray(this.#position, (this.#position += 2));
    if (mark !== HEADER[0] || !(version >= OLDEST_VERSION && version <= HEADER[1])) {
      throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
    }
    this.#version = version;
    return true;
  }

  readValue() {
    const [value, position] = this.#reading.read(this.#position, this.#program);
    this.#position = position;
    return value;
  }

  getWireFormatVersion() {
    return this.#version;
  }

  /** @param {number} id @param {unknown} arrayBuffer */
  transferArrayBuffer(id, arrayBuffer) {
    const rule = 'arrayBuffer must be an ArrayBuffer or SharedArrayBuffer';
    if (!isAnyArrayBuffer(arrayBuffer)) throw nodeError('ERR_INVALID_ARG_TYPE', rule);
    this.#transferred.set(id >>> 0, arrayBuffer);
  }

  readUint32() {
    return Number(BigInt.asUintN(32, this.#varint('ReadUint32')));
  }

  readUint64() {
    const number = this.#varint('ReadUint64');
    return [number >> 32n, number].map((half) => Number(BigInt.asUintN(32, half)));
  }

  readDouble() {
    return this.#take(8, 'ReadDouble').readDoubleLE();
  }

  /** @param {number} length */
  readRawBytes(length) {
    return this.#take(length >>> 0, 'ReadRawBytes');
  }

  /** @returns {unknown} */
  _readHostObject() {
    return undefined;
  }
}

/** It writes typed arrays as `serialize` does: the kind, the length and the bytes. */
class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  /** @param {ArrayBufferView} view */
  _writeHostObject(view) {
    this.writeRawBytes(binding.serialize(view).subarray(HEADER.length + 1));
  }
}

class DefaultDeserializer extends Deserializer {
  _readHostObject() {
    const [kind, length] = [this.readUint32(), this.readUint32()];
    const head = [HEADER, Buffer.of(HOST_OBJECT), toVarint(BigInt(kind)), toVarint(BigInt(length))];
    return binding.deserialize(Buffer.concat([...head, this.readRawBytes(length)]));
  }
}

module.exports = { DefaultDeserializer, DefaultSerializer, Deserializer, Serializer };
