// Tells which other runner a project's tests were written for.

/** @type {(patterns: string[]) => import('internal/test/discovery').Layer | undefined} */
const detect = () => undefined;

module.exports = { detect };
