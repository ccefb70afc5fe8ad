// What the command line asks of a run of tests. `run()` gives the same settings as options.

const { invalidArgValue } = internalBinding('errors');
const { flag, flagValues } = internalBinding('process');
const { checkInteger, checkOneOf } = internalBinding('validate');

/** A pattern, bare or as `/pattern/flags`. @param {string} text @param {string} name */
function toPattern(text, name) {
  const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw invalidArgValue(name, text, `is an invalid regular expression. ${Object(error).message}`);
  }
}

/** @param {{ index?: unknown, total?: unknown }} shard */
function checkShard(shard) {
  const total = checkInteger(shard.total, 'options.shard.total', 1);
  return { index: checkInteger(shard.index, 'options.shard.index', 1, total), total };
}

/** @param {string} name */
const textOf = (name) => flagValues(name).at(-1);

/** @param {string} name */
const patternsOf = (name) => flagValues(name).map((text) => toPattern(text, name));

/** @param {string} name */
function wholeNumberOf(name) {
  const text = textOf(name);
  if (text !== undefined && !/^\d+$/.test(text)) throw invalidArgValue(name, text, 'must be a whole number');
  return text === undefined ? undefined : Number(text);
}

function shardOf(text = textOf('--test-shard')) {
  if (text === undefined) return undefined;
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (index === undefined) throw invalidArgValue('--test-shard', text, 'must be in the form of <index>/<total>');
  return checkShard({ index: Number(index), total: Number(total) });
}

const SEEDS = 2 ** 32;
const newSeed = () => Math.floor(Math.random() * SEEDS);
const isolation = textOf('--test-isolation') ?? textOf('--experimental-test-isolation') ?? 'process';

const settings = {
  /** How many files run at once; `true` is one for each core but one. @type {number | boolean} */
  concurrency: isolation === 'none' ? 1 : wholeNumberOf('--test-concurrency') || true,
  timeout: wholeNumberOf('--test-timeout') || Infinity,
  isolation: checkOneOf(isolation, '--test-isolation', ['process', 'none']),
  only: flag('--test-only') === true,
  namePatterns: patternsOf('--test-name-pattern'),
  skipPatterns: patternsOf('--test-skip-pattern'),
  tagFilters: flagValues('--experimental-test-tag-filter'),
  forceExit: flag('--test-force-exit') === true,
  watch: flag('--watch') === true,
  shard: shardOf(),
  /** Undefined unless the order is to be random. */
  seed: wholeNumberOf('--test-random-seed') ?? (flag('--test-randomize') ? newSeed() : undefined),
  globalSetup: textOf('--test-global-setup'),
  rerunFile: textOf('--test-rerun-failures'),
};

/** @typedef {typeof settings} Settings */

/** Whether a run in another process started this one, and takes its events. */
const isChild = Boolean(process.env.NODE_TEST_CONTEXT);

/** Flags that the run passes on in its own way, or not at all. Each takes a value. */
const OWN_VALUED =
  /^--(experimental-)?test-(concurrency|global-setup|isolation|name-pattern|random-seed|reporter|reporter-destination|rerun-failures|shard|skip-pattern|tag-filter|timeout)(=|$)|^(-e|-p|-pe|--eval|--print|--input-type)(=|$)/;
const OWN_SWITCHES = [
  '--test',
  '--test-force-exit',
  '--test-only',
  '--test-print-runner',
  '--test-randomize',
  '--watch',
];

/** This process's flags, without those. */
function runtimeFlags() {
  const flags = [];
  for (const given = [...process.execArgv]; given.length > 0; given.shift()) {
    const spelled = given[0].replace(/^[^=]*/, (name) => name.replaceAll('_', '-'));
    if (OWN_VALUED.test(spelled) && !spelled.includes('=')) given.shift();
    else if (!OWN_VALUED.test(spelled) && !OWN_SWITCHES.includes(spelled)) flags.push(given[0]);
  }
  return flags;
}

/** Shuffles `items` in place, in the same way for the same seed. @param {unknown[]} items @param {number} seed */
function shuffle(items, seed) {
  let state = seed;
  for (let last = items.length - 1; last > 0; last--) {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) >>> 0;
    const other = Math.floor((state / SEEDS) * (last + 1));
    [items[last], items[other]] = [items[other], items[last]];
  }
}

module.exports = { checkShard, isChild, newSeed, runtimeFlags, settings, shuffle, toPattern };
