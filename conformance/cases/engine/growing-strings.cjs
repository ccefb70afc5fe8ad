// A string that is extended in place, at either end, leaves its earlier values as they were.
const { attempt } = require('../../helpers/attempt.cjs');

const digest = (text) => [text.length, [...text].reduce((hash, unit) => (hash * 31 + unit.codePointAt(0)) % 1e9, 0)];
const ways = {
  appended: (text, piece) => (text += piece),
  added: (text, piece) => text + piece + ',',
  prepended: (text, piece) => piece + text,
  enclosed: (text, piece) => '(' + text + piece,
  template: (text, piece) => `<${text}|${piece}>`,
};
for (const [name, extend] of Object.entries(ways)) {
  const versions = ['-'.repeat(600)];
  for (let step = 0; step < 400; step++) {
    extend(versions.at(-1), 'a branch that is dropped'.slice(0, step % 7 === 0 ? 9 : 0));
    versions.push(extend(versions.at(-1), step === 300 ? '€' : step));
  }
  console.log(name, digest(versions.filter((_, index) => index % 40 === 0).join()));
}

const rows = ['', '', ''];
const key = { toString: () => 0 };
for (let step = 0; step < 900; step++) rows[step % 3] += `${step};`;
rows[key] += 'end';
console.log(rows.map(digest));

const half = 'x'.repeat(2 ** 28);
attempt(() => `${half}${half}`.length);
attempt(() => (half + half).length);
