// The pattern for one component of a URL: parsed into parts, then written as a regular expression and as normal text.
const { escapePattern, tokenize } = require('internal/web/url-pattern/tokens');

/** @typedef {import('internal/web/url-pattern/tokens').Kind} Kind */
/**
 * Fixed text has no name, and its text in `prefix`.
 * @typedef {{ name: string, regexp: string, prefix: string, suffix: string, modifier: string }} Part
 */
/** @typedef {{ delimiter?: string, prefix?: string, ignoreCase?: boolean }} Style */

const ANYTHING = '.*';
const NAME_CHARACTER = /^[$\u200c\u200d\p{ID_Continue}]/u;

/** @param {string} text */
function escapeRegExp(text) {
  return text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
}

/** @param {string} pattern @param {Style} style @param {string} segment @param {(text: string) => string} canonical */
function parse(pattern, style, segment, canonical) {
  const tokens = tokenize(pattern, false);
  /** @type {Part[]} */
  const parts = [];
  let position = 0;
  let unnamed = 0;
  let fixed = '';

  const take = (/** @type {Kind} */ kind) => (tokens[position].kind === kind ? tokens[position++].value : undefined);
  const need = (/** @type {Kind} */ kind) => {
    if (take(kind) === undefined)
      throw new TypeError(`Unexpected ${tokens[position].value} at ${tokens[position].index}`);
  };
  const takeText = () => {
    let text = '';
    for (let next; (next = take('char') ?? take('escaped')) !== undefined;) text += next;
    return text;
  };
  const takeGroup = () => {
    const name = take('name');
    const regexp = take('regexp') ?? (name === undefined && take('asterisk') ? ANYTHING : undefined);
    return name === undefined && regexp === undefined
      ? undefined
      : { name: name ?? `${unnamed++}`, regexp: regexp ?? segment };
  };
  const endFixed = (modifier = '') => {
    if (fixed) parts.push({ name: '', regexp: '', prefix: canonical(fixed), suffix: '', modifier });
    fixed = '';
  };
  /** @param {string} prefix @param {ReturnType<typeof takeGroup>} group @param {string} suffix */
  const add = (prefix, group, suffix) => {
    const modifier = take('modifier') ?? take('asterisk') ?? '';
    if (group || modifier) endFixed();
    if (!group) {
      fixed += prefix;
      if (modifier) endFixed(modifier);
    } else if (parts.some((part) => part.name === group.name)) {
      throw new TypeError(`The name ${group.name} is used twice`);
    } else {
      parts.push({ ...group, prefix: prefix && canonical(prefix), suffix: suffix && canonical(suffix), modifier });
    }
  };

  while (position < tokens.length) {
    const character = take('char');
    const group = takeGroup();
    const text = group ? undefined : (character ?? take('escaped'));
    if (group) {
      if (character !== style.prefix) fixed += character ?? '';
      add((character === style.prefix && character) || '', group, '');
    } else if (text !== undefined) {
      fixed += text;
    } else if (take('open')) {
      const [prefix, inner, suffix] = [takeText(), takeGroup(), takeText()];
      need('close');
      add(prefix, inner, suffix);
    } else {
      endFixed();
      need('end');
    }
  }
  return parts;
}

/** @param {Part} part */
function toRegExp({ name, regexp, modifier, ...text }) {
  const [prefix, suffix] = [escapeRegExp(text.prefix), escapeRegExp(text.suffix)];
  const repeats = modifier === '*' || modifier === '+';
  if (!name) return modifier ? `(?:${prefix})${modifier}` : prefix;
  if (!prefix && !suffix) return repeats ? `((?:${regexp})${modifier})` : `(${regexp})${modifier}`;
  if (!repeats) return `(?:${prefix}(${regexp})${suffix})${modifier}`;
  return `(?:${prefix}((?:${regexp})(?:${suffix}${prefix}(?:${regexp}))*)${suffix})${modifier === '*' ? '?' : ''}`;
}

/**
 * A part as it is written, with braces where its neighbours would otherwise run into it.
 * @param {Part[]} parts @param {number} index @param {Style} style @param {string} segment
 */
function toText(parts, index, style, segment) {
  const { name, regexp, prefix, suffix, modifier } = parts[index];
  if (!name) return modifier ? `{${escapePattern(prefix)}}${modifier}` : escapePattern(prefix);
  const [before, after] = [parts[index - 1], parts[index + 1]];
  const isNamed = !/^\d/.test(name);
  const endsInName = isNamed && regexp === segment;
  const runsOn =
    after && !after.name
      ? NAME_CHARACTER.test(after.prefix)
      : after && !after.prefix && !after.suffix && /^\d/.test(after.name);
  const gainsPrefix =
    !prefix && before && !before.name && style.prefix !== undefined && before.prefix.endsWith(style.prefix);
  const isBraced = suffix || (prefix && prefix !== style.prefix) || (endsInName && !modifier && runsOn) || gainsPrefix;

  const mayBeStar = !isNamed && (!before || !before.name || before.modifier || isBraced || prefix);
  let body = regexp === ANYTHING && mayBeStar ? '*' : `(${regexp})`;
  if (endsInName) body = NAME_CHARACTER.test(suffix) ? '\\' : '';
  const text = `${escapePattern(prefix)}${isNamed ? `:${name}` : ''}${body}${escapePattern(suffix)}`;
  return `${isBraced ? `{${text}}` : text}${modifier}`;
}

class Component {
  /**
   * @param {string} pattern @param {(text: string) => string} canonical gives fixed text the form that it has in a URL
   * @param {Style} [style]
   */
  constructor(pattern, canonical, style = {}) {
    const segment = `[^${escapeRegExp(style.delimiter ?? '')}]+?`;
    const parts = parse(pattern, style, segment, canonical);
    const groups = parts.filter((part) => part.name);
    this.names = groups.map((part) => part.name);
    this.hasRegExpGroups = groups.some(({ regexp }) => regexp !== segment && regexp !== ANYTHING);
    this.regexp = new RegExp(`^${parts.map(toRegExp).join('')}$`, style.ignoreCase ? 'vi' : 'v');
    this.text = parts.map((_, index) => toText(parts, index, style, segment)).join('');
  }

  /** @param {string} input */
  match(input) {
    const found = this.regexp.exec(input);
    return found && { groups: Object.fromEntries(this.names.map((name, index) => [name, found[index + 1]])), input };
  }
}

module.exports = { Component };
