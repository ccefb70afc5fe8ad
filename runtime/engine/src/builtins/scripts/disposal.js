'use strict';
// The disposal classes, and `open` for blocks with `using` declarations.

/** @typedef {Partial<Disposable & AsyncDisposable> | null | undefined} Resource */

/** @param {object} target @param {PropertyKey} key @param {unknown} value */
function define(target, key, value, writable = true) {
  Object.defineProperty(target, key, { value, writable, configurable: true });
}

/**
 * Gives an instance the prototype of `Class` if `target` had no object to offer, in which case it got `fallback`.
 * @param {object} instance @param {Function | undefined} target @param {Function} Class @param {object} fallback
 */
function mendPrototype(instance, target, Class, fallback) {
  if (Object.getPrototypeOf(instance) === fallback && target?.prototype !== fallback) {
    Object.setPrototypeOf(instance, Class.prototype);
  }
}

/** @param {unknown} error @param {unknown} suppressed @param {string} [message] @returns {Error} */
function SuppressedError(error, suppressed, message) {
  const instance = Reflect.construct(Error, [message], new.target ?? SuppressedError);
  mendPrototype(instance, new.target, SuppressedError, Error.prototype);
  define(instance, 'error', error);
  define(instance, 'suppressed', suppressed);
  return instance;
}
Object.defineProperty(SuppressedError, 'prototype', { writable: false });
Object.setPrototypeOf(SuppressedError, Error);
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
define(SuppressedError.prototype, 'name', 'SuppressedError');
define(SuppressedError.prototype, 'message', '');

/** @param {unknown} callback */
function checkCallback(callback) {
  if (typeof callback !== 'function') throw new TypeError(`${String(callback)} is not a function`);
}

/** Resources waiting to be disposed, and the error so far. */
class Scope {
  /** @type {{ dispose: Function | undefined, isAsync: boolean }[]} */
  #pending = [];
  #failed = false;
  /** @type {unknown} */
  #error;
  #hasAwaited = false;
  /** What the caller of `next` must await. @type {unknown} */
  result;

  /** @param {Function | undefined} dispose @param {boolean} isAsync */
  defer(dispose, isAsync) {
    this.#pending.push({ dispose, isAsync });
  }

  /** @param {Resource} resource @param {boolean} isAsync */
  #add(resource, isAsync) {
    if (resource === null || resource === undefined) {
      if (isAsync) this.defer(undefined, true);
      return resource;
    }
    if (Object(resource) !== resource) throw new TypeError('An object is expected with `using` declarations');
    const asyncMethod = isAsync ? resource[Symbol.asyncDispose] : undefined;
    const method = asyncMethod ?? resource[Symbol.dispose];
    if (typeof method !== 'function') throw new TypeError('Symbol(Symbol.dispose) is not a function');
    this.defer(() => {
      const result = Reflect.apply(method, resource, []);
      return asyncMethod ? result : undefined;
    }, isAsync);
    return resource;
  }

  /** @param {Resource} resource */
  use(resource) {
    return this.#add(resource, false);
  }

  /** @param {Resource} resource */
  useAsync(resource) {
    return this.#add(resource, true);
  }

  /** @param {unknown} error */
  fail(error) {
    const message = 'An error was suppressed during disposal';
    this.#error = this.#failed ? SuppressedError(error, this.#error, message) : error;
    this.#failed = true;
  }

  /** Disposes resources until one has to be awaited, and returns whether one does. */
  next() {
    for (let last; (last = this.#pending.pop()); ) {
      const { dispose, isAsync } = last;
      // Resources that are absent cost one turn between them, and none if another has been awaited.
      if (!dispose && this.#hasAwaited) continue;
      try {
        this.result = dispose?.();
        if (isAsync) return (this.#hasAwaited = true);
      } catch (error) {
        this.fail(error);
      }
    }
    return false;
  }

  finish() {
    this.next();
    if (this.#failed) throw this.#error;
  }
}

/** Makes a stack class from the members that the two kinds share. @param {string} name @param {boolean} isAsync */
function stackClass(name, isAsync) {
  /** A stack that has been disposed of has none. @type {WeakMap<object, Scope | undefined>} */
  const scopes = new WeakMap();

  /** @param {object} stack @param {string} method */
  function scopeOf(stack, method) {
    if (!scopes.has(stack)) throw new TypeError(`Method ${name}.prototype.${method} called on incompatible receiver`);
    return scopes.get(stack);
  }

  /** @param {object} stack @param {string} method */
  function liveScope(stack, method) {
    const scope = scopeOf(stack, method);
    if (scope) return scope;
    throw new ReferenceError(`Cannot call ${name}.prototype.${method} on an already-disposed DisposableStack`);
  }

  /** @param {object} stack @param {string} method */
  function take(stack, method) {
    const scope = scopeOf(stack, method);
    scopes.set(stack, undefined);
    return scope;
  }

  class Stack {
    constructor() {
      mendPrototype(this, new.target, Stack, Object.prototype);
      scopes.set(this, new Scope());
    }

    get disposed() {
      return !scopeOf(this, 'disposed');
    }

    /** @param {Resource} resource */
    use(resource) {
      const scope = liveScope(this, 'use');
      return isAsync ? scope.useAsync(resource) : scope.use(resource);
    }

    /** @param {unknown} value @param {Function} dispose */
    adopt(value, dispose) {
      const scope = liveScope(this, 'adopt');
      checkCallback(dispose);
      scope.defer(() => dispose(value), isAsync);
      return value;
    }

    /** @param {Function} dispose */
    defer(dispose) {
      const scope = liveScope(this, 'defer');
      checkCallback(dispose);
      scope.defer(dispose, isAsync);
    }

    move() {
      liveScope(this, 'move');
      const moved = new Stack();
      scopes.set(moved, take(this, 'move'));
      return moved;
    }
  }

  const { dispose, disposeAsync } = {
    dispose() {
      take(this, 'dispose')?.finish();
    },
    async disposeAsync() {
      const scope = take(this, 'disposeAsync');
      while (scope?.next()) {
        try {
          await scope.result;
        } catch (error) {
          scope.fail(error);
        }
      }
      scope?.finish();
    },
  };
  const method = isAsync ? disposeAsync : dispose;
  define(Stack.prototype, method.name, method);
  define(Stack.prototype, isAsync ? Symbol.asyncDispose : Symbol.dispose, method);
  define(Stack.prototype, Symbol.toStringTag, name, false);
  define(Stack, 'name', name, false);
  return Stack;
}

engine.exports = {
  open: () => new Scope(),
  SuppressedError,
  DisposableStack: stackClass('DisposableStack', false),
  AsyncDisposableStack: stackClass('AsyncDisposableStack', true),
};
