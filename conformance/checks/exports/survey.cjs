// Writes, as JSON, the shape of everything that this runtime's modules and globals hold. It calls none of it.
//   survey.cjs FILE MODULE...
const { writeFileSync } = require('fs');
const { inspect } = require('util');
const { runInNewContext } = require('vm');

const isObject = (value) => Object(value) === value;

/** What a function has by itself, what leads back up, and what depends on how the process was started. */
const PASSED_OVER = /^(arguments|caller|constructor|length|name|prototype|super_)$/;
const NOT_ENTERED = /\.(_\w*|env|config|versions|std(in|out|err)|mainModule|globalPaths|globalAgent|global|rootCertificates)$/;
const DEEPEST = 4;

/** For each path, its facts. */
const survey = {};
const [file, ...modules] = process.argv.slice(2);

function unlessItThrows(get) {
  try {
    return get();
  } catch {
    return undefined;
  }
}

const read = (object, key) => unlessItThrows(() => object[key]);
const canConstruct = (value) => Boolean(unlessItThrows(() => Reflect.construct(Object, [], value)));

/** Symbols that only the runtime can name are no part of its API. */
const isPublic = (key) =>
  typeof key === 'string' || key.description?.startsWith('Symbol.') || Symbol.keyFor(key)?.startsWith('nodejs.');

const pathTo = (path, key) => (typeof key === 'string' ? `${path}.${key}` : `${path}[${key.description}]`);

function describeProperty({ get, set, writable, enumerable, configurable }) {
  const flags = Object.entries({ get, set, writable, enumerable, configurable }).filter(([, isOn]) => isOn);
  return flags.map(([name]) => name).join(' ') || 'fixed';
}

function describeValue(path, value) {
  if (typeof value === 'function') {
    // Past the name, which is a fact of its own.
    const shown = inspect(value, { depth: -1, customInspect: false }).match(/^\[(\w+)/)?.[1];
    return { type: 'function', name: value.name, length: value.length, new: canConstruct(value), shown };
  }
  if (isObject(value)) {
    const shown = inspect(value, { depth: -1, customInspect: false }).replace(/^\[(.*)\]$| ?{}$/, '$1');
    return { type: 'object', shown: shown || 'Object' };
  }
  return { type: value === null ? 'null' : typeof value, value: /\.[A-Z][A-Z\d_]+$/.test(path) ? String(value) : undefined };
}

/**
 * The properties of `object`, with those that it inherits from classes that have no public name.
 * @param {object} object
 * @param {Set<object>} named The public classes and their prototypes.
 */
function* properties(object, named) {
  const seen = new Set();
  for (let link = object; link && (link === object || !named.has(link)); link = Object.getPrototypeOf(link)) {
    for (const key of Reflect.ownKeys(link).filter(isPublic)) {
      if (!seen.has(key) && seen.add(key)) yield [link, key];
    }
  }
}

/** Surveys what `object` holds, and returns the objects among that. A prototype's getters are not run. */
function enter({ path, object, isPrototype }, named) {
  const inner = [];
  survey[path] ??= {};
  survey[path].keys = Array.from(properties(object, new Set()), ([, key]) => pathTo('', key).replace(/^\./, ''));
  for (const [owner, key] of properties(object, named)) {
    if (typeof key === 'string' && PASSED_OVER.test(key) && (typeof object === 'function' || key === 'constructor')) continue;
    // Reading comes first, since it turns a lazy property into a plain one.
    const value = isPrototype ? Object.getOwnPropertyDescriptor(owner, key).value : read(object, key);
    const own = pathTo(path, key);
    survey[own] = { property: describeProperty(Object.getOwnPropertyDescriptor(owner, key) ?? {}), ...describeValue(own, value) };
    if (isObject(value) && !Array.isArray(value) && !NOT_ENTERED.test(own)) inner.push({ path: own, object: value });
  }
  if (typeof object === 'function' && /\.[A-Z]\w*$|^\w+$/.test(path) && isObject(object.prototype)) {
    inner.push({ path: `${path}.prototype`, object: object.prototype, isPrototype: true });
  }
  return inner;
}

function loadRoots() {
  const roots = {};
  for (const id of modules) {
    roots[id] = unlessItThrows(() => require(id));
    if (roots[id]) survey[id] = describeValue(id, roots[id]);
  }
  const language = new Set(runInNewContext('Object.getOwnPropertyNames(this)')).add('console');
  const ours = Object.getOwnPropertyNames(globalThis).filter((name) => !language.has(name));
  roots.globalThis = Object.create(null);
  for (const name of ours) {
    const value = read(globalThis, name);
    const property = Object.getOwnPropertyDescriptor(globalThis, name);
    Object.defineProperty(roots.globalThis, name, property.get ? { ...property, get: () => value } : property);
  }
  return roots;
}

const roots = loadRoots();
const classes = [globalThis, ...Object.values(roots)]
  .filter(isObject)
  .flatMap((root) => [root, ...Object.getOwnPropertyNames(root).map((key) => read(root, key))])
  .filter((value) => typeof value === 'function')
  .concat(Object.getPrototypeOf(Uint8Array), (async () => {}).constructor, async function* () {}.constructor);
const named = new Set(classes.flatMap((each) => [each, each.prototype]));

// Level by level, so that an object is described under its shortest path. Its other paths name that one.
const homes = new Map();
let level = Object.entries(roots).flatMap(([path, object]) => (object ? [{ path, object }] : []));
for (let depth = 0; depth < DEEPEST; depth++) {
  level = level.flatMap((entry) => {
    if (!homes.has(entry.object)) homes.set(entry.object, entry.path);
    const home = homes.get(entry.object);
    if (home === entry.path) return enter(entry, named);
    (survey[entry.path] ??= {}).sameAs = home;
    return [];
  });
}

writeFileSync(file, JSON.stringify(survey));
process.reallyExit(0);
