// The conventions that classes from web standards share.
const { nodeError } = internalBinding('errors');

/**
 * Makes the members of a class enumerable, tags it, and adds its constants.
 * @param {Function} type
 * @param {Record<string, number>} [constants]
 */
function exposeWebClass(type, constants = {}) {
  const { prototype } = type;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: type.name, configurable: true });
  defineConstants(type, constants);
}

/** Exposes a class whose state a structured clone would lose, and so refuses. @param {Function} type */
function exposeUncloneable(type) {
  exposeWebClass(type);
  Object.defineProperty(type.prototype, Symbol.for('minode.clone'), {
    value() {
      // The prototype of a subclass is a plain object.
      if (Object.hasOwn(this, 'constructor')) return undefined;
      throw new DOMException('Cannot clone object of unsupported type.', 'DataCloneError');
    },
  });
}

/** @param {object} target @param {Record<string, number>} constants */
function defineConstants(target, constants) {
  for (const name in constants) Object.defineProperty(target, name, { value: constants[name], enumerable: true });
}

/** @param {string} type */
function invalidThis(type) {
  return nodeError('ERR_INVALID_THIS', type);
}

/**
 * How `util.inspect` shows an object whose state is private.
 * @param {object} object @param {object} fields @param {number} depth @param {InspectOptions} options
 */
function showWebObject(object, fields, depth, options) {
  const { name } = object.constructor;
  if (depth < 0) return `[${name}]`;
  const inner = { ...options, depth: options.depth == null ? null : options.depth - 1 };
  return `${name} ${internalBinding('inspect').inspect(fields, inner)}`;
}

module.exports = { defineConstants, exposeUncloneable, exposeWebClass, invalidThis, showWebObject };
