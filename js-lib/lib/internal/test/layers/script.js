// Reads how a project's `scripts` start its test runner, since flags there are settings like any other.

const path = require('path');

const SCRIPT_RUNNERS = ['npm', 'pnpm', 'yarn', 'bun', 'run-s', 'run-p', 'npm-run-all'];
/** Commands in which a runner's name is only a word, as in `eslint --env mocha`. */
const BYSTANDERS = /^(eslint|(semi)?standard|xo|jshint|prettier|tsc|echo|rm|rimraf)$/;
/** @type {Record<string, SuiteKind | undefined>} */
const PROGRAMS = { __proto__: undefined, jest: 'jest', vitest: 'vitest', mocha: 'mocha', _mocha: 'mocha', borp: 'node', '--test': 'node' };

/** The words of each command in a line of shell. @param {string} line */
function commandsIn(line) {
  /** @type {string[][]} */
  const commands = [[]];
  for (const [word] of line.matchAll(/[&|;]+|(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s&|;"'])+/g)) {
    if (/^[&|;]/.test(word)) commands.push([]);
    else commands[commands.length - 1].push(word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g, '$1$2'));
  }
  return commands;
}

/**
 * The commands of a script that start a runner, with those of the scripts that it runs.
 * @param {Record<string, string>} scripts @param {string} name @param {Set<string>} seen @returns {RunnerCommand[]}
 */
function runnersIn(scripts, name, seen) {
  if (seen.has(name) || typeof scripts[name] !== 'string') return [];
  seen.add(name);
  return commandsIn(scripts[name]).flatMap((words) => {
    const assignments = words.map((word) => /^([A-Z_][A-Z\d_]*)=(.*)/s.exec(word)).filter((match) => match !== null);
    const env = Object.fromEntries(assignments.map(([, variable, value]) => [variable, value]));
    const runsScripts = words.some((word) => SCRIPT_RUNNERS.includes(word));
    const inner = runsScripts ? words.flatMap((word) => runnersIn(scripts, word, seen)) : [];
    if (inner.length > 0) return inner.map((command) => ({ ...command, env: { ...env, ...command.env } }));
    const kinds = words.map((word) => PROGRAMS[path.basename(word).replace(/\.[cm]?js$/, '')]);
    const index = kinds.findIndex(Boolean);
    const kind = kinds[index];
    return kind && !words.slice(0, index).some((word) => BYSTANDERS.test(word)) ? [{ kind, env, lead: words.slice(0, index), args: words.slice(index + 1) }] : [];
  });
}

/** Those that `npm test` runs, or else those of the scripts that are named like it. @param {Manifest} manifest */
function runnerCommands({ scripts = {} }) {
  const seen = new Set();
  const names = ['test', ...Object.keys(scripts).filter((name) => /^(test|unit|spec)/.test(name))];
  return names.values().map((name) => runnersIn(scripts, name, seen)).find((commands) => commands.length > 0) ?? [];
}

/** @param {string} name */
const camelCase = (name) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

/**
 * Splits a runner's arguments into settings, under names in camel case, and the rest. A flag that is repeated gives a list.
 * @param {string[]} args
 * @param {string[]} valued The settings whose value may be the next word.
 * @param {Record<string, string>} aliases
 */
function parseFlags(args, valued, aliases) {
  /** @type {Record<string, unknown>} */
  const flags = {};
  const operands = [];
  const words = args.filter((word) => word !== '--').values();
  for (const word of words) {
    const [, negation, spelling, given] = /^--?(no-)?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (spelling === undefined) {
      operands.push(word);
      continue;
    }
    const name = aliases[spelling] ?? camelCase(spelling);
    const text = given ?? (!negation && valued.includes(name) ? words.next().value : `${!negation}`);
    const value = text === 'true' || text === 'false' ? text === 'true' : text;
    flags[name] = name in flags ? [flags[name], value].flat() : value;
  }
  return { flags, operands };
}

/** Sets the variables that a script sets, unless the user has. @param {RunnerCommand} command */
function applyEnvironment({ env }) {
  for (const [name, value] of Object.entries(env)) {
    if (name !== 'NODE_OPTIONS' && !value.includes('$')) process.env[name] ??= value;
  }
}

module.exports = { applyEnvironment, camelCase, commandsIn, parseFlags, runnerCommands };
