const { invalidArgType } = internalBinding('errors');

/** @param {Function} ctor @param {Function} superCtor */
function inherits(ctor, superCtor) {
  if (ctor == null) throw invalidArgType('ctor', 'function', ctor);
  if (superCtor == null) throw invalidArgType('superCtor', 'function', superCtor);
  if (superCtor.prototype === undefined) throw invalidArgType('superCtor.prototype', 'Object', undefined);
  Object.defineProperty(ctor, 'super_', { __proto__: null, value: superCtor, writable: true, configurable: true });
  Object.setPrototypeOf(ctor.prototype, superCtor.prototype);
}

module.exports = { inherits };
