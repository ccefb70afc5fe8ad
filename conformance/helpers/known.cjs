// A committed list of the differences from Node that a check is known to find, one a line.
const fs = require('fs');

/**
 * Prints the differences that `file` lacks, and fails if there are any. With `record`, makes them the known ones.
 * @param {string} file
 * @param {Map<string, string>} found For each line of the list, what more there is to say of it.
 * @param {{ record: boolean, isInScope: (line: string) => boolean }} options Lines out of scope were not looked for.
 */
function holdAgainstKnown(file, found, { record, isInScope }) {
  const known = new Set(fs.readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean));
  const fresh = [...found.keys()].filter((line) => !known.has(line));
  const gone = [...known].filter((line) => isInScope(line) && !found.has(line));
  for (const line of fresh) console.log(`${line}${found.get(line)}`);
  console.log(`${found.size} differences, of which ${fresh.length} are new; ${gone.length} known ones did not show`);
  if (record) {
    const lines = [...[...known].filter((line) => !isInScope(line)), ...found.keys()];
    fs.writeFileSync(file, lines.sort().map((line) => `${line}\n`).join(''));
  } else if (fresh.length > 0) process.exitCode = 1;
}

module.exports = { holdAgainstKnown };
