'use strict';
// The body of a function that returns the disposal classes, and `open` for blocks with `using` declarations.

function define(target, key, value, writable = true) {
  Object.defineProperty(target, key, { value, writable, configurable: true });
}

/** Gives an instance the prototype of `Class` if `target` had no object to offer, in which case it got `fallback`. */
function mendPrototype(instance, target, Class, fallback) {
  if (Object.getPrototypeOf(instance) === fallback && target.prototype !== fallback) {
    Object.setPrototypeOf(instance, Class.prototype);
  }
}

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

function checkCallback(callback) {
  if (typeof callback !== 'function') throw new TypeError(`${String(callback)} is not a function`);
}

/** Resources waiting to be disposed, and the error so far. */
class Scope {
  #pending = [];
  #failed = false;
  #error;
  #hasAwaited = false;
  /** What the caller of `next` must await. */
  result;

  defer(dispose, isAsync) {
    this.#pending.push({ dispose, isAsync });
  }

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

  use(resource) {
    return this.#add(resource, false);
  }

  useAsync(resource) {
    return this.#add(resource, true);
  }

  fail(error) {
    const message = 'An error was suppressed during disposal';
    this.#error = this.#failed ? new SuppressedError(error, this.#error, message) : error;
    this.#failed = true;
  }

  /** Disposes resources until one has to be awaited, and returns whether one does. */
  next() {
    while (this.#pending.length > 0) {
      const { dispose, isAsync } = this.#pending.pop();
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

/** Makes a stack class from the members that the two kinds share. */
function stackClass(name, isAsync) {
  const scopes = new WeakMap();

  function scopeOf(stack, method) {
    if (!scopes.has(stack)) throw new TypeError(`Method ${name}.prototype.${method} called on incompatible receiver`);
    return scopes.get(stack);
  }

  function liveScope(stack, method) {
    const scope = scopeOf(stack, method);
    if (scope) return scope;
    throw new ReferenceError(`Cannot call ${name}.prototype.${method} on an already-disposed DisposableStack`);
  }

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

    use(resource) {
      const scope = liveScope(this, 'use');
      return isAsync ? scope.useAsync(resource) : scope.use(resource);
    }

    adopt(value, dispose) {
      const scope = liveScope(this, 'adopt');
      checkCallback(dispose);
      scope.defer(() => dispose(value), isAsync);
      return value;
    }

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

return {
  open: () => new Scope(),
  SuppressedError,
  DisposableStack: stackClass('DisposableStack', false),
  AsyncDisposableStack: stackClass('AsyncDisposableStack', true),
};
