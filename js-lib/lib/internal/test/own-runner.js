// How the runner that a project's tests were written for would be started on some of them.

const fs = require('fs');
const path = require('path');
const { flagsFor } = require('internal/test/processes');

/** Arguments of the project's script that have no place in a single run that is read by a program. */
const UNWANTED = /^--(coverage|collect-?coverage|watch|ui$|reporters?=|output-?file|bail)/i;

/** The program that a package installs under its own name. @param {string} name */
function programOf(name) {
  const { Module } = internalBinding('module');
  const manifests = Module._nodeModulePaths(process.cwd()).map((folder) => path.join(folder, name, 'package.json'));
  const manifest = manifests.find((file) => fs.existsSync(file));
  if (manifest === undefined) throw Object.assign(new Error(`${name} is not installed`), { code: 'ERR_TEST_SETTING' });
  const { bin } = Object(Module.createRequire(manifest)(manifest));
  return path.relative('', path.resolve(manifest, '..', typeof bin === 'string' ? bin : bin[name]));
}

/** @param {string} text */
const escapeRegExp = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** @type {Record<string, (own: string[], files: string[], pattern?: string) => string[]>} */
const ARGUMENTS = {
  jest: (own, files, pattern) => [
    ...files.map(escapeRegExp),
    ...own,
    '--ci',
    '--coverage=false',
    ...(pattern ? [`--testNamePattern=${pattern}`] : []),
  ],
  vitest: (own, files, pattern) => [
    'run',
    ...files,
    ...own.filter((word) => !['run', 'watch', 'dev'].includes(word)),
    '--coverage.enabled=false',
    // Its versions differ in what they put between names.
    ...(pattern ? [`--testNamePattern=${pattern.replaceAll(' ', '(?: > | )')}`] : []),
  ],
  mocha: (own, files, pattern) => [...files, ...own, ...(pattern ? [`--grep=${pattern}`] : [])],
};

/**
 * What follows `node` on the command line, and the variables to set.
 * @param {import('internal/test/discovery').Group[]} groups @param {import('internal/test/run').RunSettings} settings
 */
function ownRunner(groups, settings) {
  const files = groups.flatMap((group) => group.files).map((file) => path.relative('', file));
  const { kind, command } = settings.layer ?? {};
  if (kind === undefined || command === undefined) {
    const isolation = settings.isolation === 'none' ? ['--test-isolation=none'] : [];
    const setUp = settings.globalSetup === undefined ? [] : [`--test-global-setup=${settings.globalSetup}`];
    return {
      runner: 'node',
      arguments: ['--test', ...isolation, ...setUp, ...flagsFor(settings), ...files],
      variables: [],
    };
  }
  const { lead, args, env } = command;
  const nodeFlags = lead.includes('node') ? lead.slice(lead.lastIndexOf('node') + 1) : [];
  const pattern = settings.namePatterns.map(({ source }) => source).join('|');
  const own = args.filter((word) => !UNWANTED.test(word));
  return {
    runner: kind,
    arguments: [...nodeFlags, programOf(kind), ...ARGUMENTS[kind](own, files, pattern)],
    variables: Object.entries(env).filter(([, value]) => !value.includes('$')),
  };
}

module.exports = { ownRunner };
