'use strict';
// Makes a constructor of Intl from a class that formats, in the image of Boa's own.

return function publish(Formatter, Original) {
  const { name } = Original;
  const formatters = new WeakMap();

  function Format(locales = undefined, options = undefined) {
    const instance = new.target ? this : Object.create(Format.prototype);
    formatters.set(instance, new Formatter(locales, options));
    return instance;
  }

  function formatterOf(instance) {
    if (!formatters.has(instance)) throw new TypeError(`Method of Intl.${name} called on incompatible receiver`);
    return formatters.get(instance);
  }

  const define = (target, key, property) => Object.defineProperty(target, key, { ...property, configurable: true });
  define(Format, 'name', { value: name });
  define(Format, 'supportedLocalesOf', { value: Original.supportedLocalesOf, writable: true });
  define(Format.prototype, Symbol.toStringTag, { value: `Intl.${name}` });
  define(Format.prototype, 'format', {
    get() {
      const formatter = formatterOf(this);
      return (formatter.bound ??= (value) => formatter.format(value));
    },
  });
  for (const method of ['formatToParts', 'resolvedOptions'].filter((key) => key in Formatter.prototype)) {
    define(Format.prototype, method, {
      value(argument) {
        return formatterOf(this)[method](argument);
      },
      writable: true,
    });
  }
  return Format;
};
