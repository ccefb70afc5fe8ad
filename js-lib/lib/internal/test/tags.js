// Tags on tests, and the expressions that select by them.

const { invalidArgValue } = internalBinding('errors');
const { checkArray, checkString } = internalBinding('validate');

const FORBIDDEN =
  "contains a forbidden character. Tags must not contain whitespace, operator characters (&, |, !, (, ), *), or be the reserved words 'and', 'or', or 'not'";

/** @typedef {(tags: readonly string[]) => boolean} TagFilter */

/** @param {unknown} tags */
function checkTags(tags) {
  return checkArray(tags, 'options.tags').map((given, index) => {
    const name = `options.tags[${index}]`;
    const tag = checkString(given, name).toLowerCase();
    if (tag === '') throw invalidArgValue(name, given, 'must not be empty');
    if (/[\s&|!()*]|^(and|or|not)$/.test(tag)) throw invalidArgValue(name, given, FORBIDDEN);
    return tag;
  });
}

/** Reads tags, in which `*` is any text, joined by `and`, `or`, `not` and brackets. @param {string} expression */
function parseFilter(expression) {
  const tokens = [...(expression.toLowerCase().match(/&&|\|\||[&|!()]|[^\s&|!()]+/g) ?? [])];
  const malformed = () => invalidArgValue('--experimental-test-tag-filter', expression, 'is not a valid tag filter');
  /** @param {string[]} spellings */
  const take = (...spellings) => spellings.includes(tokens[0]) && tokens.shift() !== undefined;

  /** @returns {TagFilter} */
  function operand() {
    if (take('not', '!')) {
      const inner = operand();
      return (tags) => !inner(tags);
    }
    if (take('(')) {
      const inner = either();
      if (!take(')')) throw malformed();
      return inner;
    }
    const word = tokens.shift();
    if (word === undefined || /^([&|)]|and$|or$)/.test(word)) throw malformed();
    const pattern = new RegExp(`^${word.replace(/[.+?^${}[\]\\]/g, '\\$&').replaceAll('*', '.*')}$`);
    return (tags) => tags.some((tag) => pattern.test(tag));
  }

  /** @returns {TagFilter} */
  function both() {
    const parts = [operand()];
    while (take('and', '&&')) parts.push(operand());
    return (tags) => parts.every((part) => part(tags));
  }

  /** @returns {TagFilter} */
  function either() {
    const parts = [both()];
    while (take('or', '||')) parts.push(both());
    return (tags) => parts.some((part) => part(tags));
  }

  const filter = either();
  if (tokens.length > 0) throw malformed();
  return filter;
}

module.exports = { checkTags, parseFilter };
