// Collects labels and prints them at exit, because printing as they happen would itself shift a race.
const seen = [];
process.on('exit', () => console.log(seen.join(' ')));

/** Makes a callback that adds `label` to the line printed at exit. */
const note = (label) => () => seen.push(label);

module.exports = { note, seen };
