// What the commands under conformance/ share: their options, and running a runtime.
const { spawnSync } = require('child_process');
const path = require('path');
const { parseArgs } = require('util');

/**
 * Reads `--minode PATH`, `--node PATH` and further options, each with the default that is given.
 * @param {Record<string, string | number>} defaults
 * @returns {Record<string, any>}
 */
function readOptions(defaults = {}) {
  const all = { minode: path.join(__dirname, '../../target/release/minode'), node: process.execPath, ...defaults };
  const options = Object.fromEntries(Object.keys(all).map((name) => [name, { type: 'string' }]));
  const given = Object.entries(parseArgs({ options }).values);
  return { ...all, ...Object.fromEntries(given.map(([name, text]) => [name, all[name].constructor(text)])) };
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {object} [options]
 * @returns {{ stdout: string, stderr: string, status: number | null }}
 */
function run(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  if (result.error && result.error.code !== 'ETIMEDOUT') throw result.error;
  return result;
}

/**
 * @param {number[]} numbers
 * @returns {number}
 */
function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

module.exports = { readOptions, run, median };
