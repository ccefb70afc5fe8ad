// Finds the test files of a run, and parts them into the processes that they need.

const fs = require('fs');
const path = require('path');
const { flag } = internalBinding('process');
const { shuffle } = require('internal/test/settings');

/**
 * Support for the files of another runner.
 * @typedef {object} Layer
 * @property {string} kind
 * @property {RunnerCommand} [command] How the project's own scripts start that runner.
 * @property {(patterns: string[]) => string[] | Promise<string[]>} findFiles Absolute paths, in the order to run.
 * @property {boolean} [sharesProcess] Whether all the files run in one process.
 * @property {(file: string) => boolean} [owns] A file that it does not own is one for `node:test`.
 * @property {(files: string[]) => Promise<void>} load Sets the root's rules, and declares the tests.
 * @property {boolean} [runsOneAtATime] Whether no two files may run at once. It is read after `findFiles`.
 * @property {() => Promise<() => unknown>} [setUp] Runs once around all the files, and returns its teardown.
 * @property {boolean} [forcesExit] Whether the process ends with the last test.
 */
/** Files that run in one process. @typedef {{ files: string[], layer?: Layer }} Group */

function defaultPatterns() {
  const hasTypes = flag('--strip-types') !== false && flag('--experimental-strip-types') !== false;
  const extension = hasTypes ? '{js,cjs,mjs,ts,cts,mts}' : '{js,cjs,mjs}';
  return [`**/{test,test-*,*[._-]test}.${extension}`, `**/test/**/*.${extension}`];
}

/** The files for `node:test`, as the patterns spell them. @param {string[]} patterns @param {string} cwd */
function findFiles(patterns, cwd) {
  const exclude = (/** @type {string} */ name) => path.basename(name) === 'node_modules';
  const matches = (patterns.length > 0 ? patterns : defaultPatterns()).flatMap((pattern) =>
    fs.existsSync(path.resolve(cwd, pattern)) ? [path.normalize(pattern)] : fs.globSync(pattern, { cwd, exclude }),
  );
  return [...new Set(matches)].sort();
}

/**
 * @param {string[]} found
 * @param {Pick<import('internal/test/settings').Settings, 'shard' | 'seed'>} settings
 * @param {Layer} [layer]
 * @returns {Group[]}
 */
function groupFiles(found, { shard, seed }, layer) {
  const files = found.filter((_, index) => shard === undefined || index % shard.total === shard.index - 1);
  if (seed !== undefined) shuffle(files, seed);
  const groups = files.map((file) => ({ files: [file], layer: layer?.owns?.(file) === false ? undefined : layer }));
  const shared = groups.filter((group) => group.layer?.sharesProcess).flatMap((group) => group.files);
  if (shared.length === 0) return groups;
  return [{ files: shared, layer }, ...groups.filter((group) => group.layer === undefined)];
}

module.exports = { findFiles, groupFiles };
