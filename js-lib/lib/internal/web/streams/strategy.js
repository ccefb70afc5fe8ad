// Reading a queuing strategy.
const { checkFunction } = internalBinding('validate');
const { optionalBag, valueOutOfRange } = require('internal/web/interface');

/**
 * @typedef {object} Strategy
 * @property {number} highWaterMark
 * @property {(chunk: unknown) => unknown} [size] without it, each chunk counts as 1
 */

/**
 * @param {unknown} given
 * @param {string} name
 * @param {number} usual the high-water mark if there is none
 * @returns {Strategy}
 */
function readStrategy(given, name, usual) {
  return checkStrategy(peekStrategy(given, name), usual);
}

/**
 * The members of a strategy are read before those of the source, and checked after.
 * @param {unknown} given
 * @param {string} name
 */
function peekStrategy(given, name) {
  const strategy = optionalBag(given, name);
  return { size: strategy?.size, highWaterMark: strategy?.highWaterMark };
}

/** @param {{ size: unknown, highWaterMark: unknown }} strategy @param {number} usual @returns {Strategy} */
function checkStrategy({ size, highWaterMark }, usual) {
  if (size !== undefined) checkFunction(size, 'strategy.size');
  const mark = highWaterMark === undefined ? usual : +(/** @type {number} */ (highWaterMark));
  if (!(mark >= 0)) throw valueOutOfRange('strategy.highWaterMark', highWaterMark);
  return { highWaterMark: mark, size: /** @type {Strategy['size']} */ (size) };
}

module.exports = { checkStrategy, peekStrategy, readStrategy };
