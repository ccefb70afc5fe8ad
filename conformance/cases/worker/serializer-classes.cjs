const v8 = require('node:v8');
const { attempt } = require('../../helpers/attempt.cjs');

const shared = { name: 'twice' };
const memory = new ArrayBuffer(2);
const writer = new v8.DefaultSerializer();
writer.writeHeader();
writer.transferArrayBuffer(7, memory);
writer.writeValue([shared, Buffer.from('ab'), new Uint16Array([1, 2])]);
writer.writeUint32(300);
writer.writeUint64(1, 2);
writer.writeDouble(0.5);
writer.writeValue({ shared, memory });
const bytes = writer.releaseBuffer();
console.log(bytes.toString('hex'));

const reader = new v8.DefaultDeserializer(bytes);
reader.transferArrayBuffer(7, memory);
console.log(reader.readHeader(), reader.getWireFormatVersion());
const first = reader.readValue();
console.log(first, reader.readUint32(), reader.readUint64(), reader.readDouble());
const second = reader.readValue();
console.log(second.shared === first[0], second.memory === memory);
attempt(() => reader.readUint32());
attempt(() => reader.readValue());

// A subclass writes views its own way, and may write values inside them.
class Labelling extends v8.DefaultSerializer {
  _writeHostObject(view) {
    this.writeValue({ length: view.length });
  }
}
class Unlabelling extends v8.Deserializer {
  _readHostObject() {
    return this.readValue();
  }
}
const labelling = new Labelling();
labelling.writeHeader();
labelling.writeValue([new Uint8Array(3), shared, shared]);
const unlabelling = new Unlabelling(labelling.releaseBuffer());
unlabelling.readHeader();
console.log(unlabelling.readValue());
attempt(() => new v8.Serializer().writeValue(Symbol('no')));
