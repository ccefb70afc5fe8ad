// What the parts of an interface share.

/**
 * Tells, once, whether a line feed now would only complete a carriage return that has just ended a line.
 * @param {LineReader} rl
 */
function takeReturn(rl) {
  const time = rl._sawReturnAt;
  rl._sawReturnAt = 0;
  return time !== 0 && Date.now() - time <= rl.crlfDelay;
}

module.exports = { isDumbTerminal: () => process.env.TERM === 'dumb', takeReturn };
