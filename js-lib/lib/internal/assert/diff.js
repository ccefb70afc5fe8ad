// Shows how the text of two values differs.

const { diffLines } = internalBinding('util');

/** Two values this short together are simply put on one line. */
const SHORT = 12;
/** Unchanged lines shown after a change. */
const CONTEXT = 5;

/** Colours for standard error, where an uncaught assertion ends up. */
function styles() {
  const enabled = internalBinding('console').wantsColors(2);
  /** @type {(code: number) => (text: string) => string} */
  const style = (code) => (text) => (enabled ? `\x1b[${code}m${text}\x1b[39m` : text);
  return { enabled, extra: style(32), missing: style(31), note: style(34), same: style(39) };
}

/** @param {string} left @param {string} right */
function pointAtDifference(left, right) {
  const width = (process.stderr.isTTY && process.stderr.columns) || 80;
  if (left.length + right.length > width) return '';
  const at = left.split('').findIndex((character, index) => character !== right[index]);
  return at >= 3 ? `\n${' '.repeat(at + 2)}^` : '';
}

/** @param {string} left @param {string} right @param {boolean} ignoreCommas */
function changedLines(left, right, ignoreCommas) {
  const { enabled, extra, missing, note } = styles();
  const plain = enabled ? '\x1b[39m' : '';
  const lines = [];
  let skipped = '';
  /** @type {string[]} */
  let unchanged = [];
  for (const [edit, line] of diffLines(left.split('\n'), right.split('\n'), ignoreCommas)) {
    if (edit === 0) {
      unchanged.push(`${plain}  ${line}`);
      continue;
    }
    if (unchanged.length > CONTEXT + 2) {
      unchanged.splice(CONTEXT, unchanged.length - CONTEXT - 1, note('...'));
      skipped = '... Skipped lines\n';
    }
    lines.push(...unchanged, edit > 0 ? `${extra('+')} ${line}` : `${missing('-')} ${line}`);
    unchanged = [];
  }
  return `${skipped}\n${[...lines, ...unchanged.slice(0, CONTEXT)].join('\n').trimEnd()}`;
}

/**
 * @param {unknown} actual @param {unknown} expected
 * @param {string} left The text of `actual`.
 * @param {string} right The text of `expected`.
 */
function sideBySide(actual, expected, left, right) {
  const { enabled, extra, missing, same } = styles();
  const legend = `${extra('+ actual')} ${missing('- expected')}\n`;
  const objects = [actual, expected].filter((value) => typeof value === 'object' && value !== null);
  if (objects.length === 2 || left.includes('\n') || right.includes('\n')) {
    return legend + changedLines(left, right, objects[0] === actual);
  }
  const strings = [actual, expected].filter((value) => typeof value === 'string').length;
  const areZeros = actual === 0 && expected === 0;
  if (left.length + right.length - 2 * strings <= SHORT && !areZeros) return `\n${left} !== ${right}`;
  if (enabled && strings === 2) {
    const characters = diffLines([...left], [...right], false);
    const painted = characters.map(([edit, character]) => [missing, same, extra][edit + 1](character));
    return `${extra('actual')} ${missing('expected')}\n\n${painted.join('')}`;
  }
  return `${legend}\n${extra('+')} ${left}\n${missing('-')} ${right}${pointAtDifference(left, right)}`;
}

module.exports = { sideBySide, styles };
