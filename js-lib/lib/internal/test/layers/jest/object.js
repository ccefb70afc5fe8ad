// The `jest` object. Each file has its own, since it names modules relative to itself.

const { notBuilt } = internalBinding('errors');
const { Module } = internalBinding('module');
const { isPath } = require('internal/test/layers/modules/resolver');

const MOCKER_METHODS = /** @type {const} */ (['fn', 'spyOn', 'replaceProperty', 'isMockFunction']);
const MOCKER_COMMANDS = /** @type {const} */ (['clearAllMocks', 'resetAllMocks', 'restoreAllMocks']);
const TIMER_METHODS = `advanceTimersByTime advanceTimersByTimeAsync advanceTimersToNextFrame advanceTimersToNextTimer
  advanceTimersToNextTimerAsync clearAllTimers getTimerCount now runAllImmediates runAllTicks runAllTimers runAllTimersAsync
  runOnlyPendingTimers runOnlyPendingTimersAsync setSystemTime setTimerTickMode`.split(/\s+/);
const LACKING = ['autoMockOn', 'enableAutomock', 'onGenerateMock', 'getSeed'];
const { now: realNow } = Date;

/** The methods that are the same in every file. @param {JestRun} run */
function sharedMethods(run) {
  const { packages, config } = run;
  /** @type {FakeTimers | undefined} */
  let chosen;
  const isLegacyByDefault = config.fakeTimers?.legacyFakeTimers ?? (config.timers === 'legacy' || (packages.major < 27 && config.timers !== 'modern'));
  const timers = () => (chosen ??= isLegacyByDefault ? packages.legacyTimers() : packages.modernTimers());
  /** @type {Record<string, Function>} */
  const methods = {
    /** @param {string | { legacyFakeTimers?: boolean }} [options] */
    useFakeTimers(options) {
      const isLegacy = typeof options === 'string' ? options === 'legacy' : (options?.legacyFakeTimers ?? isLegacyByDefault);
      const wanted = isLegacy ? packages.legacyTimers() : packages.modernTimers();
      if (chosen !== wanted) chosen?.useRealTimers();
      chosen = wanted;
      chosen.useFakeTimers(typeof options === 'object' ? options : undefined);
      return this;
    },
    useRealTimers() {
      chosen?.useRealTimers();
      return this;
    },
    /** @param {number} milliseconds */
    setTimeout(milliseconds) {
      run.timeout = milliseconds;
      return this;
    },
    /** @param {number} count */
    retryTimes(count) {
      run.retries = count;
      return this;
    },
    getRealSystemTime: () => realNow(),
    isEnvironmentTornDown: () => false,
    mocked: (/** @type {unknown} */ value) => value,
  };
  for (const name of TIMER_METHODS) methods[name] = (/** @type {unknown[]} */ ...args) => timers()[name](...args);
  if (packages.major < 27) methods.runTimersToTime = methods.advanceTimersByTime;
  for (const name of MOCKER_METHODS) methods[name] = (/** @type {unknown[]} */ ...args) => packages.mocker()[name](...args);
  for (const name of MOCKER_COMMANDS) {
    methods[name] = function () {
      packages.mocker()[name]();
      return this;
    };
  }
  for (const name of LACKING) {
    methods[name] = () => {
      throw notBuilt(`jest.${name}`);
    };
  }
  return methods;
}

/** The methods that name modules. @param {JestRun} run @param {ModuleRegistry} registry @param {string} file */
function moduleMethods({ packages, roots }, registry, file) {
  const kind = registry.settings.dialect.isAsync ? 'import' : 'require';

  /** @param {string} name */
  function generate(name) {
    const restore = registry.reset();
    try {
      const actual = registry.requireActual(name, file);
      // jest passes over getters, which is what a built-in's lazy members are until they have been read.
      if (Module.isBuiltin(name)) Object.values(Object(actual));
      return packages.mocker().generateFromMetadata(packages.mocker().getMetadata(actual));
    } finally {
      restore();
    }
  }

  /** @param {string} name */
  function standIn(name) {
    const manual = registry.manualMock(name, registry.resolver.identify(name, file, 'require'), roots);
    return manual ? registry.requireActual(manual, file) : generate(name);
  }

  /** @this {object} @param {string} name @param {() => unknown} [factory] @param {{ virtual?: boolean }} [options] */
  function mock(name, factory, options) {
    const isManual = !factory && !isPath(name) && registry.manualMock(name, name, roots);
    const id = registry.resolver[options?.virtual || isManual ? 'identify' : 'resolve'](name, file, 'require');
    registry.setMock(id, factory ?? (() => standIn(name)));
    return this;
  }

  /** @this {object} @param {string} name */
  function unmock(name) {
    registry.setMock(registry.resolver.identify(name, file, kind), undefined);
    return this;
  }

  /** @this {object} */
  function unchanged() {
    return this;
  }

  return {
    mock,
    doMock: mock,
    unmock,
    dontMock: unmock,
    deepUnmock: unmock,
    unstable_unmockModule: unmock,
    disableAutomock: unchanged,
    autoMockOff: unchanged,
    createMockFromModule: generate,
    genMockFromModule: generate,
    requireActual: (/** @type {string} */ name) => registry.requireActual(name, file),
    /** @param {string} name */
    requireMock(name) {
      const id = registry.resolver.identify(name, file, 'require');
      return registry.made(id, registry.mocks.get(id) ?? (() => standIn(name)));
    },
    /** @param {string} name @param {unknown} exports */
    setMock(name, exports) {
      return mock.call(this, name, () => exports);
    },
    /** @param {string} name @param {() => unknown} factory */
    unstable_mockModule(name, factory) {
      const make = async () => Object.defineProperty({ .../** @type {object} */ (await factory()) }, '__esModule', { value: true });
      registry.setMock(registry.resolver.identify(name, file, 'import'), make);
      return this;
    },
    resetModules() {
      registry.reset();
      return this;
    },
    /** @param {() => void} use */
    isolateModules(use) {
      const restore = registry.reset({ keepsMocks: true });
      try {
        use();
      } finally {
        restore();
      }
      return this;
    },
    /** @param {() => Promise<void>} use */
    async isolateModulesAsync(use) {
      const restore = registry.reset({ keepsMocks: true });
      await Promise.try(use).finally(restore);
    },
  };
}

module.exports = { moduleMethods, sharedMethods };
