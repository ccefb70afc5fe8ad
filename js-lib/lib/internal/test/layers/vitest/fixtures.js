// The fixtures of `test.extend`: values that are set up for each test that names them.

/** The names that a function takes out of one of its parameters, as in `({ a, b }) => {}`. @param {Function} fn */
function namesTakenBy(fn, position = 0) {
  const names = [];
  const tokens = `${fn}`.replace(/\/\*[^]*?\*\/|\/\/.*/g, '').match(/[\w$]+|=>|\S/g) ?? [];
  let depth = 0;
  let parameter = 0;
  for (const [index, token] of tokens.entries()) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) ? --depth === 0 : token === '=>' && depth === 0) break;
    else if (token === ',' && depth === 1) parameter++;
    else if (depth === 2 && parameter === position && '{,'.includes(tokens[index - 1])) names.push(token);
  }
  return names;
}

/** @param {unknown} value @param {{ auto?: boolean, scope?: string }} options */
function toFixture(value, { auto = false, scope = 'test' }) {
  return { value, needs: typeof value === 'function' ? namesTakenBy(value) : [], isAuto: auto, isShared: scope !== 'test' };
}

/** The form in which a function returns the value, and names its clean-up. @param {Function} make */
const withUse = (make) => async (/** @type {object} */ context, /** @type {Function} */ use) => {
  /** @type {Function[]} */
  const cleanUps = [];
  await use(await make(context, { onCleanup: (/** @type {Function} */ fn) => void cleanUps.push(fn) }));
  for (const fn of cleanUps) await fn();
};

/** The arguments of `test.extend`: an object of fixtures, or one fixture's name, perhaps options, and value. @param {unknown[]} args @returns {Fixtures} */
function toFixtures([given, ...rest]) {
  if (typeof given === 'string') {
    const value = rest.pop();
    const fixture = toFixture(value, rest[0] ?? {});
    return { [given]: typeof value === 'function' ? { ...fixture, value: withUse(value) } : fixture };
  }
  const entries = Object.entries(Object(given)).map(([name, entry]) => {
    const hasOptions = Array.isArray(entry) && entry.length === 2 && ['auto', 'injected', 'scope'].some((key) => key in Object(entry[1]));
    const [value, options] = hasOptions ? entry : [entry, {}];
    return [name, toFixture(value, options)];
  });
  return Object.fromEntries(entries);
}

/**
 * Sets up a fixture, and notes what takes it down.
 * @param {Function} fn @param {object} context @param {Function[]} cleanUps
 */
function start(fn, context, cleanUps) {
  return new Promise((resolve, reject) => {
    const use = (/** @type {unknown} */ value) =>
      new Promise((release) => {
        cleanUps.push(() => {
          release(undefined);
          return finished;
        });
        resolve({ value });
      });
    const finished = Promise.try(() => fn(context, use));
    finished.then(() => reject(new Error('A fixture returned without calling `use`')), reject);
  });
}

/**
 * Puts the fixtures that are named on a test's context, and those that are always set up.
 * @param {string[]} names
 * @param {Fixtures} fixtures
 * @param {Exports} context
 * @param {{ ofTest: Function[], ofFile: Function[] }} cleanUps
 */
async function provideFixtures(names, fixtures, context, cleanUps) {
  /** @param {string} name @param {string[]} waiting */
  async function provide(name, waiting) {
    if (!Object.hasOwn(fixtures, name) || Object.hasOwn(context, name)) return;
    if (waiting.includes(name)) throw new Error(`The fixture '${name}' depends on itself`);
    const fixture = fixtures[name];
    if (typeof fixture.value !== 'function') return void (context[name] = fixture.value);
    for (const needed of fixture.needs) await provide(needed, [...waiting, name]);
    const started = fixture.isShared ? (fixture.started ??= start(fixture.value, context, cleanUps.ofFile)) : start(fixture.value, context, cleanUps.ofTest);
    context[name] = (await started).value;
  }
  const always = Object.keys(fixtures).filter((name) => fixtures[name].isAuto || typeof fixtures[name].value !== 'function');
  for (const name of [...always, ...names]) await provide(name, []);
}

module.exports = { namesTakenBy, provideFixtures, toFixtures };
