const { publicModule: fs, toPath } = internalBinding('fs');
const { invalidArgType } = internalBinding('errors');
const { checkArray, checkBoolean, checkObject, checkString } = internalBinding('validate');
const { basename, dirname, join, resolve } = internalBinding('path');
const { asyncIo, inAllForms, runAsync } = require('internal/fs/forms');
const { ANY_DEPTH, compile, toMatcher } = require('internal/fs/glob-pattern');

/** @typedef {import('internal/fs/glob-pattern').Segment} Segment */

/**
 * A path that matches the segments before `index`. `entry` is known if the path came from a listing.
 * @typedef {{ path: string, entry?: Dirent, segments: Segment[], index: number }} Lead
 */

/** The tests for each kind of file, in the order of the `UV_DIRENT_` constants. @type {(keyof FileKind)[]} */
const KIND_TESTS = [
  'isFile',
  'isDirectory',
  'isSymbolicLink',
  'isFIFO',
  'isSocket',
  'isCharacterDevice',
  'isBlockDevice',
];

/** @param {unknown} patterns @param {string} name @returns {string[]} */
function toList(patterns, name) {
  if (typeof patterns !== 'object') return [checkString(patterns, name)];
  return checkArray(patterns, name).map((pattern, index) => checkString(pattern, `${name}[${index}]`));
}

/**
 * What cannot be read matches nothing.
 * @template T @param {() => T} operation @returns {FileSteps<Awaited<T> | undefined>}
 */
function* attempt(operation) {
  try {
    return yield operation();
  } catch {
    return undefined;
  }
}

class Search {
  #io;
  #cwd;
  #withFileTypes;
  #followsLinks;
  /** @type {(path: string, entry: Dirent) => unknown} */
  #excludes;
  /** @type {Lead[]} */
  #leads = [];
  /** @type {Map<string, Dirent[] | undefined>} */
  #listings = new Map();
  /** @type {Set<string>} */
  #found = new Set();

  /**
   * @param {FileIo} io
   * @param {unknown} patterns
   * @param {unknown} options
   */
  constructor(io, patterns, options = {}) {
    /** @type {Partial<Record<'cwd' | 'exclude' | 'followSymlinks' | 'withFileTypes', unknown>>} */
    const { cwd, exclude, followSymlinks, withFileTypes } = checkObject(options, 'options');
    this.#io = io;
    this.#cwd = `${toPath(cwd ?? '.', 'options.cwd')}`;
    this.#withFileTypes = Boolean(withFileTypes);
    this.#followsLinks = checkBoolean(followSymlinks ?? false, 'options.followSymlinks');
    this.#excludes = this.#toExclusion(exclude ?? []);
    const leads = toList(patterns, 'patterns')
      .flatMap(compile)
      .filter((segments) => segments.length > 1 || segments[0] !== '')
      .map((segments) => (segments[0] === '' ? { path: '/', segments, index: 1 } : { path: '.', segments, index: 0 }));
    this.#plan(leads, (lead) => lead.segments.length === 1);
  }

  /**
   * Node finishes with one directory, and then takes those below it from the last to the first.
   * @param {Lead[]} leads @param {(lead: Lead) => boolean} isHere
   */
  #plan(leads, isHere) {
    for (const lead of leads) if (!isHere(lead)) this.#leads.push(lead);
    for (const lead of leads.filter(isHere).reverse()) this.#leads.push(lead);
  }

  /** @param {unknown} exclude */
  #toExclusion(exclude) {
    if (typeof exclude === 'function') {
      return (/** @type {string} */ path, /** @type {Dirent} */ entry) => exclude(this.#withFileTypes ? entry : path);
    }
    if (!Array.isArray(exclude)) throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
    const tests = toList(exclude, 'options.exclude').map((pattern) => toMatcher(resolve(this.#cwd, pattern)));
    return (/** @type {string} */ path) => tests.some((test) => test(resolve(this.#cwd, path)));
  }

  /** Gives the next match, or undefined at the end. @returns {FileSteps<string | Dirent | undefined>} */
  *next() {
    for (let lead; (lead = this.#leads.pop()); ) {
      if (lead.index < lead.segments.length) {
        const { path, segments } = lead;
        this.#plan(yield* this.#follow(lead), (further) => further.path === path || further.index === segments.length);
      } else if (!this.#found.has(lead.path)) {
        this.#found.add(lead.path);
        const entry = lead.entry ?? (yield* this.#describe(lead.path));
        if (entry) return this.#withFileTypes ? entry : lead.path;
      }
    }
    return undefined;
  }

  /** @returns {FileSteps<(string | Dirent)[]>} */
  *all() {
    const matches = [];
    for (let match = yield* this.next(); match; match = yield* this.next()) matches.push(match);
    return matches;
  }

  /** Matches one more segment. @param {Lead} lead @returns {FileSteps<Lead[]>} */
  *#follow({ path, entry, segments, index }) {
    const segment = segments[index];
    const past = { path, entry, segments, index: index + 1 };
    if (typeof segment === 'string' && !['', '.', '..'].includes(segment)) {
      const child = join(path, segment);
      const found = yield* this.#describe(child);
      return found && !this.#excludes(child, found) ? [{ ...past, path: child, entry: found }] : [];
    }
    const entries = yield* this.#list(path, entry);
    if (!entries) return [];
    if (typeof segment === 'string')
      return [segment === '..' ? { ...past, path: join(path, '..'), entry: undefined } : past];

    const isDeep = segment === ANY_DEPTH;
    const isLast = past.index === segments.length;
    const leads = isDeep ? [past] : [];
    for (const child of entries) {
      const isFollowed = isDeep && this.#followsLinks && child.isSymbolicLink();
      const descends = isFollowed ? yield* this.#leadsOnward(path, child.name) : isDeep && child.isDirectory();
      const fits = segment instanceof RegExp ? segment.test(child.name) : child.name[0] !== '.' && (descends || isLast);
      const lead = fits && {
        path: join(path, child.name),
        entry: child,
        segments,
        index: descends ? index : past.index,
      };
      if (lead && !this.#excludes(lead.path, child)) leads.push(lead);
    }
    return leads;
  }

  /**
   * Whether the link `name` in `directory` leads to a directory that the way there has not passed through.
   * @param {string} directory @param {string} name @returns {FileSteps<boolean>}
   */
  *#leadsOnward(directory, name) {
    const look = (/** @type {string} */ path) => attempt(() => this.#io.stat(this.#locate(path), { bigint: true }));
    const target = yield* look(join(directory, name));
    if (!target?.isDirectory()) return false;
    for (let above = directory; ; above = dirname(above)) {
      const passed = yield* look(above);
      if (passed?.ino === target.ino && passed.dev === target.dev) return false;
      if (above === dirname(above)) return true;
    }
  }

  /** @param {string} path */
  #locate(path) {
    return path[0] === '/' ? path : join(this.#cwd, path);
  }

  /** @param {string} path @param {Dirent} [entry] @returns {FileSteps<Dirent[] | undefined>} */
  *#list(path, entry) {
    if (entry?.isFile()) return undefined;
    if (!this.#listings.has(path)) {
      this.#listings.set(path, yield* attempt(() => this.#io.readdir(this.#locate(path), { withFileTypes: true })));
    }
    return this.#listings.get(path);
  }

  /** @param {string} path @returns {FileSteps<Dirent | undefined>} */
  *#describe(path) {
    const located = this.#locate(path);
    const stats = yield* attempt(() => this.#io.lstat(located, { throwIfNoEntry: false }));
    return (
      stats && new fs.Dirent(basename(located), KIND_TESTS.findIndex((test) => stats[test]()) + 1, dirname(located))
    );
  }
}

const glob = inAllForms((io, patterns, options) => new Search(io, patterns, options).all(), 'cb');

/** `fs.promises.glob`. @param {unknown} patterns @param {object} [options] */
async function* globIterator(patterns, options) {
  const search = new Search(asyncIo, patterns, options);
  for (let match = await runAsync(search.next()); match; match = await runAsync(search.next())) yield match;
}

module.exports = { glob: glob.callback, globIterator, globSync: glob.sync };
