// The parts of the project's own jest that minode uses, each loaded when it is first needed.

const { once } = require('internal/test/layers/project');

const TO_RUNTIME = ['jest', '@jest/core', 'jest-runtime'];
const TO_SNAPSHOT = [...TO_RUNTIME, 'jest-snapshot'];

/**
 * The global object as fake timers are to see it. Under jest, tests have a `process` of their own, so a fake
 * `nextTick` does not hold up streams and sockets.
 */
function globalForTimers() {
  /** @type {Exports} */
  const faked = Object.create(null);
  const ownProcess = new Proxy(process, {
    get: (target, key) => (key in faked ? faked[key] : Reflect.get(target, key)),
    set: (target, key, value) => Reflect.set(key === 'nextTick' || key === 'hrtime' ? faked : target, key, value),
  });
  Object.assign(globalThis, { process: ownProcess });
  // The library would also patch the `timers` module, if it were given the very object that it finds global.
  return new Proxy(globalThis, { get: (target, key) => Reflect.get(target, key), set: (target, key, value) => Reflect.set(target, key, value) });
}

/** @param {TestProject} project @param {JestConfig} config */
function jestPackages(project, config) {
  const major = project.majorVersion('jest');
  const mocker = once(() => {
    const { ModuleMocker } = /** @type {JestMockPackage} */ (project.load([...TO_RUNTIME, 'jest-mock']));
    return new ModuleMocker(globalThis);
  });
  const timersPackage = once(() => /** @type {FakeTimersPackage} */ (project.load([...TO_RUNTIME, '@jest/fake-timers'])));
  const timerSettings = once(() => ({ global: globalForTimers(), config: { rootDir: project.folder, testMatch: [], ...config } }));
  const prettyFormat = once(() => /** @type {PrettyFormatPackage} */ (project.load([...TO_SNAPSHOT, 'pretty-format'])));
  return {
    major,
    mocker,
    prettyFormat,
    /** @param {unknown} value @param {object} options */
    format: (value, options) => (prettyFormat().format ?? prettyFormat())(value, options),
    expect: once(() => {
      const exports = /** @type {JestExpect & { default?: JestExpect }} */ (project.load([...TO_SNAPSHOT, 'expect']));
      return exports.default ?? exports;
    }),
    modernTimers: once(() => new (timersPackage().ModernFakeTimers)(timerSettings())),
    legacyTimers: once(() => {
      const { JestFakeTimers, LegacyFakeTimers = JestFakeTimers } = timersPackage();
      const timerConfig = { idToRef: timerHandle, refToId: (/** @type {{ id: number } | undefined} */ handle) => handle?.id };
      return new LegacyFakeTimers({ ...timerSettings(), moduleMocker: mocker(), timerConfig });
    }),
  };
}

/** @param {number} id */
function timerHandle(id) {
  const handle = { id, ref: () => handle, unref: () => handle };
  return handle;
}

module.exports = { jestPackages };
