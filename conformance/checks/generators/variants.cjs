'use strict';
// Changes to a generated program that must not alter what it does. The seed chooses which are made.

const { Chooser } = require('./chooser.cjs');

/** The tokens that program.cjs writes. The text between a template's substitutions is one token. */
const TOKEN = /`\$\{|\}-\$\{|\}`|'[^']*'|[\w$#]+(?:\.\d+)?|\.\.\.|\?\.|[-+*/%&|^<>=!?]+|\S/g;

/** Names that are keywords elsewhere, or that an engine might think it knows. */
const VARIABLE_NAMES = ['of', 'using', 'length', 'get', 'set', 'retry', 'console', 'process', 'prototype', 'then'];
const FUNCTION_NAMES = ['async', 'setTimeout', 'Math', 'toString', 'valueOf', 'call', 'apply', 'require'];
const COMMENTS = ['try', 'retry', 'yield', 'super', 'Promise', 'for await', 'this.a', '( [ {', '= ; :', '`', "'"];
const ALIASED = ['Promise', 'log', 'fail', 'object', 'array', 'items', 'Base'];
/** Enough declarations for the engine to treat their scope as a large one. */
const PADDING = Array.from({ length: 1000 }, (_, index) => `p${index}`).join(' , ');

/** @typedef {(tokens: string[], chooser: Chooser) => string[]} Change */

/** @type {Change} */
function rename(tokens, chooser) {
  const unused = { variables: [...VARIABLE_NAMES], functions: [...FUNCTION_NAMES] };
  /** @type {Map<string, string>} */
  const names = new Map();
  return tokens.map((token) => {
    if (!/^[vlfC]\d+$/.test(token)) return token;
    const pool = /^[fC]/.test(token) ? unused.functions : unused.variables;
    if (!names.has(token)) names.set(token, pool.splice(chooser.below(pool.length + 2), 1)[0] ?? token);
    return names.get(token) ?? token;
  });
}

/** Where the statements start that use the tools. @param {string[]} tokens */
const afterPrologue = (tokens) => tokens.lastIndexOf('tools') + 2;

/** @type {Change} */
function alias(tokens, chooser) {
  const start = afterPrologue(tokens);
  const declarations = ALIASED.flatMap((name) => ['const', '[', `other${name}`, ']', '=', '[', name, ']', ';']);
  const isAliased = (/** @type {string} */ token) => ALIASED.includes(token) && chooser.below(2) === 1;
  const body = tokens.slice(start).map((token) => (isAliased(token) ? `other${token}` : token));
  return [...tokens.slice(0, start), ...declarations, ...body];
}

/** Pads the program's own scope, and that of some functions in it. @type {Change} */
function enlarge(tokens, chooser) {
  const start = afterPrologue(tokens);
  const opensBody = (/** @type {number} */ index) => tokens.slice(index, index + 4).join('') === 'if(!fuel';
  const isPadded = (/** @type {number} */ index) => index === start || (opensBody(index) && chooser.below(3) === 0);
  return tokens.flatMap((token, index) => (isPadded(index) ? ['var', PADDING, ';', token] : [token]));
}

/** @type {Change} */
function comment(tokens, chooser) {
  return tokens.flatMap((token) => (chooser.below(4) ? [token] : [`/* ${chooser.pick(COMMENTS)} */`, token]));
}

/** Joins tokens with only the spaces and semicolons that they need. @param {string[]} tokens */
function minify(tokens) {
  const needed = tokens.filter((token, index) => token !== ';' || tokens[index + 1] !== '}');
  const wouldMerge = (/** @type {string} */ seam) => /^(?:[\w$#]{2}|[-+*/<>!=]{2}|\?\.|\d\.)$/.test(seam);
  return needed.reduce((text, token) => text + (wouldMerge(text.slice(-1) + token[0]) ? ' ' : '') + token, '');
}

/** @param {string} program @param {number} seed */
function vary(program, seed) {
  const chooser = new Chooser(-seed - 2);
  const changes = [chooser.below(2) && rename, chooser.below(2) && alias, !chooser.below(8) && enlarge];
  /** @type {string[]} */
  let tokens = program.match(TOKEN) ?? [];
  for (const change of [...changes, chooser.below(2) && comment]) if (change) tokens = change(tokens, chooser);
  return chooser.below(2) ? minify(tokens) : tokens.map((token) => (token === ';' ? ';\n' : token)).join(' ');
}

module.exports = { vary };
