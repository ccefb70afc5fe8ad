// The tokens of a URL pattern.

/**
 * @typedef {'open' | 'close' | 'regexp' | 'name' | 'char' | 'escaped' | 'modifier' | 'asterisk' | 'invalid' | 'end'} Kind
 */
/** @typedef {{ kind: Kind, index: number, value: string }} Token */

const NAME = /[$_\p{ID_Start}][$\u200c\u200d\p{ID_Continue}]*/uy;
/** @type {Record<string, Kind | undefined>} */
const SIGNS = { '*': 'asterisk', '+': 'modifier', '?': 'modifier', '{': 'open', '}': 'close' };

/** @param {string} text @param {number} index */
function characterAt(text, index) {
  return index < text.length ? String.fromCodePoint(Number(text.codePointAt(index))) : '';
}

/**
 * The inside of the parentheses that open at `start`, if they hold ASCII and no capturing group.
 * @param {string} text @param {number} start
 */
function groupAt(text, start) {
  for (let index = start, depth = 0; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '(' && (text[index + 1] === '?') !== depth++ > 0) return undefined;
    else if (text[index] === ')' && --depth === 0) return text.slice(start + 1, index) || undefined;
    if (text.charCodeAt(index) > 127) return undefined;
  }
  return undefined;
}

/** @param {string} text @param {boolean} isLenient whether a stray sign is a token rather than an error */
function tokenize(text, isLenient) {
  /** @type {Token[]} */
  const tokens = [];
  for (let index = 0; index < text.length;) {
    const first = characterAt(text, index);
    NAME.lastIndex = index + 1;
    /** @type {[kind: Kind, value: string | undefined, signs: number]} */
    let found = [SIGNS[first] ?? 'char', first, 0];
    if (first === '\\') found = ['escaped', characterAt(text, index + 1), 1];
    else if (first === ':') found = ['name', NAME.exec(text)?.[0], 1];
    else if (first === '(') found = ['regexp', groupAt(text, index), 2];
    if (!found[1] && !isLenient) throw new TypeError(`Unexpected ${first} at ${index}`);
    const [kind, value = '', signs] = found[1] ? found : /** @type {typeof found} */ (['invalid', first, 0]);
    tokens.push({ kind, index, value });
    index += value.length + signs;
  }
  tokens.push({ kind: 'end', index: text.length, value: '' });
  return tokens;
}

/** @param {string} text */
function escapePattern(text) {
  return text.replace(/[+*?:{}()\\]/g, '\\$&');
}

module.exports = { escapePattern, tokenize };
