// Glob patterns: `*`, `?`, `[a-z]`, `**`, `{a,b}`, `{1..3}`, and the groups `@(a|b)`, `?()`, `*()`, `+()` and `!()`.

const { outOfRange } = internalBinding('errors');

/** Stands for `**`: any number of directories. */
const ANY_DEPTH = Symbol('**');

/**
 * What one name in a path must be. An empty string comes from a slash at either end of the pattern.
 * @typedef {string | RegExp | typeof ANY_DEPTH} Segment
 */

const MAX_LENGTH = 65_536;
const MAX_ALTERNATIVES = 100_000;
/** @type {Record<string, string>} */
const GROUP_SUFFIXES = { '@': '', '?': '?', '*': '*', '+': '+' };
/** @type {Record<string, string>} */
const NAMED_CLASSES = {
  alnum: '\\p{L}\\p{Nd}',
  alpha: '\\p{L}',
  blank: '\\p{Zs}\\t',
  digit: '\\p{Nd}',
  lower: '\\p{Ll}',
  punct: '\\p{P}',
  space: '\\s',
  upper: '\\p{Lu}',
  word: '\\p{L}\\p{Nd}_',
  xdigit: '0-9A-Fa-f',
};

/**
 * Splits the bracketed text that opens at `start`, at the separators outside nested brackets.
 * @param {string} text
 * @param {number} start
 * @param {string} marks The opening bracket, the separator and the closing bracket.
 * @returns {{ parts: string[], end: number } | undefined} Undefined if the bracket is never closed.
 */
function splitBracketed(text, start, [open, separator, close]) {
  const parts = [];
  for (let index = start, from = start + 1, depth = 0; index < text.length; index++) {
    const character = text[index];
    if (character === open) depth++;
    if (depth === 1 && (character === separator || character === close)) {
      parts.push(text.slice(from, index));
      from = index + 1;
    }
    if (character === close && --depth === 0) return { parts, end: from };
  }
  return undefined;
}

/** @param {number} count */
function checkAlternatives(count) {
  if (count > MAX_ALTERNATIVES) throw outOfRange('pattern', `at most ${MAX_ALTERNATIVES} alternatives`, count);
}

/** The values of `1..10`, `01..10..3` or `a..e`. @param {string} text */
function expandRange(text) {
  const [, first, last, stride = '1'] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(text) ?? [];
  const isLetters = Number.isNaN(Number(first));
  if (first === undefined || isLetters !== Number.isNaN(Number(last))) return undefined;
  const [from, to] = [first, last].map((end) => (isLetters ? end.charCodeAt(0) : Number(end)));
  const step = (Number(stride) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  checkAlternatives(length);
  const width = /(^|\.\.)0\d/.test(text) ? Math.max(first.length, last.length) : 0;
  const values = Array.from({ length }, (_, index) => from + index * step);
  return values.map((value) => (isLetters ? String.fromCharCode(value) : `${value}`.padStart(width, '0')));
}

/** @param {string} pattern @returns {string[]} */
function expandBraces(pattern) {
  for (let start = pattern.indexOf('{'); start !== -1; start = pattern.indexOf('{', start + 1)) {
    const { parts = [], end = 0 } = splitBracketed(pattern, start, '{,}') ?? {};
    const choices = parts.length > 1 ? parts.flatMap(expandBraces) : expandRange(parts[0] ?? '');
    if (!choices) continue;
    const tails = expandBraces(pattern.slice(end));
    checkAlternatives(choices.length * tails.length);
    return choices.flatMap((choice) => tails.map((tail) => pattern.slice(0, start) + choice + tail));
  }
  return [pattern];
}

/** @param {string} body What stands between the brackets. */
function translateClass(body) {
  const isNegated = /^[!^]/.test(body);
  const members = body.slice(Number(isNegated)).replace(/\[:(\w+):\]|(.)-(.)|./gsu, (member, name, from, to) => {
    if (name) return NAMED_CLASSES[name] ?? '';
    if (!from) return RegExp.escape(member);
    return from <= to ? `${RegExp.escape(from)}-${RegExp.escape(to)}` : '';
  });
  return `[${isNegated ? '^' : ''}${members}]`;
}

/** The source of a regular expression for part of a name. @param {string} text @returns {string} */
function translate(text) {
  if (text === '') return '';
  const group = /^[@?*+!]\(/.test(text) && splitBracketed(text, 1, '(|)');
  if (group) {
    const choices = `(?:${group.parts.map(translate).join('|')})`;
    const rest = translate(text.slice(group.end));
    return text[0] === '!' ? `(?!${choices}${rest}$).*?${rest}` : choices + GROUP_SUFFIXES[text[0]] + rest;
  }
  const [token, body] = /^(?:\[([!^]?(?:\[:\w+:\]|.)(?:\[:\w+:\]|[^\]])*)\]|\*+(?!\()|[^[@?*+!]+|.)/su.exec(text) ?? [text];
  const rest = translate(text.slice(token.length));
  if (body) return translateClass(body) + rest;
  if (token[0] === '*') return `.*${rest}`;
  return (token === '?' ? '.' : RegExp.escape(token)) + rest;
}

/** @param {string} text @returns {Segment} */
function toSegment(text) {
  if (text === '**') return ANY_DEPTH;
  if (!/[*?[(]/.test(text)) return text;
  // A wildcard does not match the dot that hides a file.
  const guard = /^(\.|\[\.\]|[@?*+]\((.*\|)?\.)/.test(text) ? '(?!\\.\\.?$)' : '(?!\\.|$)';
  return new RegExp(`^${guard}${translate(text)}$`, 'su');
}

/** The alternatives that a pattern stands for, each as a list of segments. @param {string} pattern */
function compile(pattern) {
  if (pattern.length > MAX_LENGTH) throw new TypeError('pattern is too long');
  return expandBraces(pattern.replaceAll('\\', '/')).map((choice) => choice.split(/\/+/).map(toSegment));
}

/** @param {string[]} names @param {Segment[]} segments */
function matchesSegments(names, segments) {
  // Each number is a count of names that the segments so far can account for.
  let reached = [0];
  for (const [position, segment] of segments.entries()) {
    if (segment !== ANY_DEPTH) {
      const fits = (/** @type {string} */ name) =>
        typeof segment === 'string' ? name === segment : segment.test(name);
      reached = reached.filter((count) => count < names.length && fits(names[count])).map((count) => count + 1);
      continue;
    }
    // At the end of a pattern, `**` stands for at least one name.
    const extended = new Set(position === segments.length - 1 ? [] : reached);
    for (let count of reached) {
      while (count < names.length && !names[count].startsWith('.')) extended.add(++count);
    }
    reached = [...extended];
  }
  return reached.includes(names.length) || (names.at(-1) === '' && reached.includes(names.length - 1));
}

/** @param {string} pattern @returns {(path: string) => boolean} */
function toMatcher(pattern) {
  const alternatives = compile(pattern);
  return (path) => alternatives.some((segments) => matchesSegments(path.split(/\/+/), segments));
}

module.exports = {
  ANY_DEPTH,
  compile,
  toMatcher,
  /** @type {(path: string, pattern: string) => boolean} */
  matches: (path, pattern) => toMatcher(pattern)(path),
};
