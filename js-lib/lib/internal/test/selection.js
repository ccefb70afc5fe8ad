// Which tests the patterns and tag filters leave in a run.

const { settings } = require('internal/test/settings');

/** @typedef {InstanceType<typeof import('internal/test/tree').Test>} Test */

/** @type {import('internal/test/tags').TagFilter[] | undefined} */
let tagFilters;

/** A pattern may match any name from the outermost suite's on, or those names joined by spaces. */
function matchesAny(/** @type {RegExp[]} */ patterns, /** @type {Test} */ test) {
  const names = test.lineage.map(({ name }) => name);
  const texts = names.flatMap((name, depth) => (depth === 0 ? name : [name, names.slice(0, depth + 1).join(' ')]));
  return patterns.some((pattern) => texts.some((text) => text.search(pattern) !== -1));
}

/** A suite stays if a test in it does. @param {Test} test @returns {boolean} */
function isSelected(test) {
  const { namePatterns, skipPatterns } = settings;
  if (skipPatterns.length > 0 && matchesAny(skipPatterns, test)) return false;
  tagFilters ??= settings.tagFilters.map((text) => require('internal/test/tags').parseFilter(text));
  const isNamed = namePatterns.length === 0 || matchesAny(namePatterns, test);
  return (isNamed && tagFilters.every((filter) => filter(test.tags))) || test.children.some(isSelected);
}

module.exports = { isSelected };
