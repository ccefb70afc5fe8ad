// Finds the functions of an area: those of its roots, the methods of its classes, and those of what calls return.
const { EventEmitter } = require('events');

const isObject = (value) => Object(value) === value;
const NOT_API = ['constructor', 'prototype', 'caller', 'arguments', 'super_'];

/** Classes that many others inherit from or return. Each is called in one area only. */
function sharedPrototypes() {
  const { Duplex, Readable, Stream, Transform, Writable } = require('stream');
  const { Server, Socket } = require('net');
  return {
    arrays: [Array],
    buffer: [Buffer],
    events: [EventEmitter],
    language: [Object, Function, Promise, Error, Map, Set, Iterator],
    memory: [Uint8Array, Object.getPrototypeOf(Uint8Array), ArrayBuffer, DataView],
    net: [Server, Socket],
    stream: [Duplex, Readable, Stream, Transform, Writable],
    text: [String, Date, RegExp],
  };
}

/** A list that grows as it is worked through. A target is `{ name, call, owner?, specimen?, kind? }`. */
class Targets {
  list = [];
  #seen = new Set();
  #foreign;
  #skip;

  constructor(areaName, skip) {
    const others = Object.entries(sharedPrototypes()).filter(([name]) => name !== areaName);
    this.#foreign = new Set(others.flatMap(([, classes]) => classes.map((each) => each.prototype)));
    this.#skip = skip;
  }

  #isNew(value) {
    return !this.#seen.has(value) && this.#seen.add(value);
  }

  /** Adds `value` if it is a function, and the functions that it holds. */
  addRoot(name, value, owner, depth = 0) {
    if (!isObject(value) || this.#skip?.test(name) || !this.#isNew(value)) return;
    if (typeof value === 'function') this.list.push({ name, call: value, owner });
    else if (depth === 0 || /promises|subtle|webcrypto|performance|mock/.test(name))
      this.addSpecimen(name, value, () => value);
    if (depth > 1 || /\._/.test(name)) return;
    for (const key of Object.getOwnPropertyNames(value)) {
      if (!NOT_API.includes(key)) this.addRoot(`${name}.${key}`, peek(value, key), value, depth + 1);
    }
  }

  /** Adds the methods and accessors of `object`'s classes, to be called on what `specimen` makes. */
  addSpecimen(name, object, specimen, isRepeat = false) {
    for (let above = Object.getPrototypeOf(object); above; above = Object.getPrototypeOf(above)) {
      if (this.#foreign.has(above) || !(this.#isNew(above) || isRepeat)) return;
      this.#addMembers(name, above, specimen);
    }
  }

  /** Adds the classes of which no instance has turned up. Their methods get objects that were never constructed. */
  addRemainingClasses() {
    for (const { name, call } of this.list.filter((target) => isObject(peek(target.call, 'prototype')))) {
      const specimen = () => Object.create(call.prototype);
      this.addSpecimen(`${name}.prototype`, specimen(), specimen);
    }
  }

  #addMembers(prefix, prototype, specimen) {
    for (const key of Reflect.ownKeys(prototype)) {
      const name = `${prefix}.${String(key)}`;
      if (NOT_API.includes(key) || this.#skip?.test(name)) continue;
      const { value, get, set } = Object.getOwnPropertyDescriptor(prototype, key);
      if (typeof value === 'function') this.list.push({ name, call: value, specimen });
      if (get) this.list.push({ name, call: get, specimen, kind: 'getter' });
      if (set) this.list.push({ name: `${name}=`, call: set, specimen, kind: 'setter' });
    }
  }
}

function peek(object, key) {
  try {
    return object[key];
  } catch {
    return undefined;
  }
}

module.exports = { Targets, isObject };
