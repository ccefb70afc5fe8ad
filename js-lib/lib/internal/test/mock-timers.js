// `mock.timers`: timers and a date that move only when a test moves them.
const { abortError, invalidArgValue, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkArray, checkNumber, checkString } = internalBinding('validate');
const timers = require('timers');
const promises = require('timers/promises');

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait'];
const LONGEST_DELAY = 2 ** 31 - 1;
/** Puts an immediate ahead of every timer that is due now. */
const AT_ONCE = -1;

/** A timer that waits in a `MockTimers`. It holds no loop, so there is nothing to reference. */
class Timeout {
  /** @param {Function} callback @param {unknown[]} args @param {number} due @param {number | undefined} period */
  constructor(callback, args, due, period) {
    this.callback = callback;
    this.args = args;
    this.due = due;
    this.period = period;
  }

  hasRef() {
    return true;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  refresh() {
    return this;
  }
}

/** A `Date` whose present is `now()`. @param {() => number} now */
function mockDate(now) {
  const Real = Date;
  /** @param {unknown[]} args */
  function MockDate(...args) {
    if (!new.target) return new Real(now()).toString();
    return Reflect.construct(Real, args.length > 0 ? args : [now()], new.target);
  }
  const { parse, UTC, prototype } = Real;
  return Object.assign(MockDate, { now, parse, UTC, prototype, isMock: true, toString: () => Real.toString() });
}

/** @param {unknown} time @param {string} name */
function checkTime(time, name) {
  const number = checkNumber(time, name);
  if (!(number >= 0)) throw invalidArgValue(name, time, 'must be a positive integer');
  return number;
}

class MockTimers {
  #now = 0;
  /** In the order of their making, which is the order among equal deadlines. @type {Set<Timeout>} */
  #waiting = new Set();
  /** Each puts back one thing that was replaced. Undefined unless enabled. @type {(() => void)[] | undefined} */
  #restorers;

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#restorers) throw nodeError('ERR_INVALID_STATE', 'MockTimers is already enabled!');
    checkArray(apis, 'options.apis').forEach((api, index) => {
      if (!APIS.includes(checkString(api, `options.apis[${index}]`))) {
        throw invalidArgValue('options.apis', api, `option ${api} is not supported`);
      }
    });
    if (apis.includes('Date') && Reflect.get(Date, 'isMock'))
      throw nodeError('ERR_INVALID_STATE', 'Date is already being mocked!');
    this.#now = checkTime(now instanceof Date ? now.getTime() : now, 'initialTime');
    this.#restorers = [];
    for (const api of new Set(apis)) this.#install(api);
  }

  /** @param {string} api */
  #install(api) {
    if (api === 'Date')
      return this.#replace(
        globalThis,
        api,
        mockDate(() => this.#now),
      );
    if (api === 'scheduler.wait') {
      const wait = (/** @type {number} */ delay, options = {}) => this.#wait(delay, undefined, options);
      return this.#replace(promises.scheduler, 'wait', wait);
    }
    /** @type {(callback: Function, ...rest: any[]) => Timeout} */
    const start = (callback, ...rest) => {
      const delay = api === 'setImmediate' ? AT_ONCE : (rest.shift() ?? 1);
      return this.#start(callback, rest, delay, api === 'setInterval');
    };
    const clear = (/** @type {Timeout} */ timer) => void this.#waiting.delete(timer);
    for (const home of [globalThis, timers]) {
      this.#replace(home, api, start);
      this.#replace(home, api.replace('set', 'clear'), clear);
    }
    const promised = api === 'setInterval' ? this.#beats : this.#wait;
    this.#replace(promises, api, api === 'setImmediate' ? this.#wait.bind(this, AT_ONCE) : promised.bind(this));
  }

  /** @param {object} home @param {string} name @param {unknown} value */
  #replace(home, name, value) {
    const original = Object.getOwnPropertyDescriptor(home, name);
    this.#restorers?.push(() => {
      if (original) Object.defineProperty(home, name, original);
      else Reflect.deleteProperty(home, name);
    });
    Object.defineProperty(home, name, { value, writable: true, configurable: true });
  }

  /** @param {Function} callback @param {unknown[]} args @param {number} delay @param {boolean} repeats */
  #start(callback, args, delay, repeats) {
    const wait = delay <= LONGEST_DELAY ? Number(delay) : 1;
    const timer = new Timeout(callback, args, this.#now + wait, repeats ? Math.max(wait, 1) : undefined);
    this.#waiting.add(timer);
    const cancel = () => void this.#waiting.delete(timer);
    return Object.defineProperties(timer, { close: { value: cancel }, [Symbol.dispose]: { value: cancel } });
  }

  /** @param {number} [delay] @param {unknown} [value] @param {{ signal?: AbortSignal }} [options] */
  #wait(delay = 1, value = undefined, { signal } = {}) {
    return new Promise((resolve, reject) => {
      if (checkAbortSignal(signal, 'options.signal')?.aborted) throw abortError(signal?.reason);
      const abort = () => {
        this.#waiting.delete(timer);
        reject(abortError(signal?.reason));
      };
      const finish = () => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      };
      const timer = this.#start(finish, [], delay, false);
      signal?.addEventListener('abort', abort, { once: true });
    });
  }

  /** @param {number} [delay] @param {unknown} [value] @param {{ signal?: AbortSignal }} [options] */
  #beats(delay = 1, value = undefined, options = {}) {
    const source = new (require('events'))();
    const beats = require('internal/events/waiting').iterateEvents(source, 'beat', options, () => value);
    const timer = this.#start(() => source.emit('beat'), [], delay, true);
    source.on('removeListener', () => this.#waiting.delete(timer));
    return beats;
  }

  #checkEnabled() {
    if (this.#restorers) return;
    throw nodeError('ERR_INVALID_STATE', 'You should enable MockTimers first by calling the .enable function');
  }

  tick(milliseconds = 1) {
    this.#checkEnabled();
    this.#now += checkTime(milliseconds, 'time');
    while (this.#waiting.size > 0) {
      const timer = this.#waiting.values().reduce((soonest, each) => (soonest.due <= each.due ? soonest : each));
      if (timer.due > this.#now) return;
      if (timer.period === undefined) this.#waiting.delete(timer);
      else timer.due += timer.period;
      timer.callback(...timer.args);
    }
  }

  runAll() {
    this.#checkEnabled();
    this.tick(this.#waiting.values().reduce((longest, timer) => Math.max(longest, timer.due - this.#now), 0));
  }

  setTime(time = 0) {
    const now = checkTime(time, 'time');
    this.#checkEnabled();
    this.#now = now;
  }

  reset() {
    this.#restorers?.reverse().forEach((restore) => restore());
    this.#restorers = undefined;
    this.#waiting.clear();
    this.#now = 0;
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
